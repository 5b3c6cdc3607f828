package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/rules"
	"feedme/shared/service/settings"
	"feedme/shared/wire"
)

// step is one call that a plan makes.
type step struct {
	wire.Step
	// entry is the ordinal of the configuration's entry that calls for it.
	entry int
	run   func(context.Context, domain.User) error
}

// planner compares a configuration with a set-up. It checks each entry by trying it on a copy of the record, with
// the same functions that will apply it, so it has no defaults or limits of its own.
type planner struct {
	service   *Service
	have      setup
	variables map[string]string
	// future is the user with the destinations and lists that they will have, for routes and rules to name.
	future domain.User

	// at is the place of the entry being planned, and entries counts those before it.
	at      string
	entries int
	// claimed has the things that have an entry, each by its id or, if it is new, its name.
	claimed map[claim]bool

	steps []step
	// removals take away what the configuration lacks.
	removals []step
	mistakes wire.Mistakes
	// unset lists the variables without a value whose secrets stay as they are.
	unset []string
}

type claim struct{ kind, key string }

// plan works out the steps that make a user's set-up match a configuration, if they are taken in order.
func (s *Service) plan(ctx context.Context, user domain.User, request wire.Apply) (*planner, error) {
	config := request.Config
	if mistakes := overLimits(config); len(mistakes) > 0 {
		return nil, mistakes
	}
	have, err := s.loadSetup(ctx, user)
	if err != nil {
		return nil, err
	}
	p := &planner{service: s, have: have, variables: request.Variables, future: user, claimed: map[claim]bool{}}
	p.future.Destinations = slices.Clone(user.Destinations)
	p.future.Lists = slices.Clone(user.Lists)
	if request.Prune && config.Destinations != nil {
		p.future.Destinations = nil
	}
	if request.Prune && config.Lists != nil {
		p.future.Lists = nil
	}

	if config.Settings != nil {
		p.entry("settings", func() error { return p.planSettings(*config.Settings) })
	}
	planSection(p, "destinations", config.Destinations, p.planDestination)
	for _, name := range slices.Sorted(maps.Keys(config.Lists)) {
		p.entry("lists."+name, func() error { return p.planList(name, config.Lists[name]) })
	}
	// Rules come before sources, so that no new source's alerts get past one.
	planSection(p, "rules", config.Rules, newRulePlanner(p, config.Rules).plan)
	planSection(p, "feeds", config.Feeds, newFeedPlanner(p, config.Feeds).plan)
	planSection(p, "inboxes", config.Inboxes, func(entry wire.InboxEntry) error {
		return p.planInbox(entry, config.Inboxes)
	})
	if config.Reader != nil {
		p.entry("reader", func() error { return p.planReader(*config.Reader) })
	}
	p.planRemovals(config)

	slices.Sort(p.unset)
	p.unset = slices.Compact(p.unset)
	return p, nil
}

// overLimits is checked first, so that a huge configuration costs no work.
func overLimits(config wire.Config) wire.Mistakes {
	var mistakes wire.Mistakes
	check := func(section string, entries, limit int) {
		if entries > limit {
			why := fmt.Sprintf("%s has %d entries, and the limit is %d", section, entries, limit)
			mistakes = append(mistakes, wire.Mistake{At: "config." + section, Text: why})
		}
	}
	check("destinations", len(config.Destinations), domain.MaxDestinations)
	check("feeds", len(config.Feeds), domain.MaxSubscriptions)
	check("inboxes", len(config.Inboxes), domain.MaxSubscriptions)
	check("rules", len(config.Rules), domain.MaxRules)
	check("lists", len(config.Lists), domain.MaxLists)
	return mistakes
}

func planSection[Entry any](p *planner, section string, entries []Entry, plan func(Entry) error) {
	for i, entry := range entries {
		p.entry(fmt.Sprintf("%s[%d]", section, i), func() error { return plan(entry) })
	}
}

// entry plans one entry, and notes its mistake if it has one.
func (p *planner) entry(place string, plan func() error) {
	p.at = "config." + place
	if err := plan(); err != nil {
		mistake := wire.Mistake{At: p.at, Text: err.Error()}
		if located, ok := errors.AsType[fieldError](err); ok {
			mistake.At += "." + located.field
		}
		p.mistakes = append(p.mistakes, mistake)
	}
	p.entries++
}

// fieldError is a mistake in one field of an entry.
type fieldError struct {
	field string
	error
}

func inField(field, format string, args ...any) error {
	return fieldError{field, fmt.Errorf(format, args...)}
}

// claim refuses a second entry for one thing.
func (p *planner) claim(kind, key string) error {
	if p.claimed[claim{kind, key}] {
		return fmt.Errorf("an earlier entry is for the same %s; keep one of them", kind)
	}
	p.claimed[claim{kind, key}] = true
	return nil
}

// add notes the step for the entry being planned. A change of no field is no step.
func (p *planner) add(described wire.Step, run func(context.Context, domain.User) error) {
	if described.Action == wire.StepChange && len(described.Fields) == 0 {
		return
	}
	described.At = p.at
	p.steps = append(p.steps, step{Step: described, entry: p.entries, run: run})
}

// lacksAFeed reports whether some entry's feed is not followed. After that entry was applied, it means that the
// planner cannot tell which subscription is the entry's, so none is safe to remove.
func (p *planner) lacksAFeed() bool {
	return slices.ContainsFunc(p.steps, func(st step) bool { return st.Action == wire.StepAdd && st.Kind == "feed" })
}

// planRemovals has each thing go before those that it refers to.
func (p *planner) planRemovals(config wire.Config) {
	s := p.service
	remove := func(kind, key, name, id string, call func(context.Context, domain.User, string) error) {
		if p.claimed[claim{kind, key}] {
			return
		}
		p.removals = append(p.removals, step{
			Step: wire.Step{Action: wire.StepRemove, Kind: kind, Name: name},
			run:  func(ctx context.Context, user domain.User) error { return call(ctx, user, id) },
		})
	}
	for _, r := range p.have.user.Rules {
		if config.Rules != nil && r.Expires.IsZero() {
			remove("rule", r.ID, cmp.Or(r.Name, r.When), r.ID, s.Rules.Delete)
		}
	}
	managed := map[domain.SourceKind]bool{domain.Feed: config.Feeds != nil, domain.Inbox: config.Inboxes != nil}
	for _, f := range p.have.following {
		if managed[f.source.Kind] {
			remove(string(f.source.Kind), f.source.ID, f.view.Title, f.view.ID, s.Feeds.Unsubscribe)
		}
	}
	for _, list := range p.have.user.Lists {
		if config.Lists != nil {
			remove("list", list.Name, list.Name, list.Name, s.Rules.DeleteList)
		}
	}
	for _, d := range p.have.user.Destinations {
		if config.Destinations != nil {
			remove("destination", d.ID, d.Name, d.ID, s.Destinations.Delete)
		}
	}
}

// planSettings leaves the settings that the configuration does not name.
func (p *planner) planSettings(entry wire.SettingsChange) error {
	wanted := p.have.user.Settings
	if err := settings.Apply(&wanted, entry); err != nil {
		return err
	}
	change := difference(userSettings(p.have.user.Settings), userSettings(wanted))
	described := wire.Step{Action: wire.StepChange, Kind: "settings", Fields: fieldsOf(change)}
	p.add(described, func(ctx context.Context, user domain.User) error {
		_, err := p.service.Settings.Change(ctx, user, change)
		return err
	})
	return nil
}

func (p *planner) planList(name string, items []string) error {
	p.claimed[claim{"list", name}] = true
	p.future.Lists = append(rules.WithoutList(p.future.Lists, name), domain.ListRef{Name: name})
	wanted, err := rules.CleanList(name, items)
	if err != nil {
		return err
	}
	described := wire.Step{Action: wire.StepAdd, Kind: "list", Name: name}
	if old, exists := p.have.lists[name]; exists {
		described.Action = wire.StepChange
		if !slices.Equal(old, wanted.Items) {
			described.Fields = []string{"items"}
		}
	}
	p.add(described, func(ctx context.Context, user domain.User) error {
		_, err := p.service.Rules.PutList(ctx, user, name, items)
		return err
	})
	return nil
}

// checkRoute refuses a route to a destination that the user will not have.
func (p *planner) checkRoute(names *[]string) error {
	if names == nil {
		return nil
	}
	for _, name := range *names {
		if _, err := edit.Route(p.future, []string{name}); err != nil {
			return inField("destinations", "there is no destination %q; add it under destinations", name)
		}
	}
	return nil
}
