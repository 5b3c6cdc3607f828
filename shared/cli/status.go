package cli

import (
	"cmp"
	"fmt"
	"slices"

	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type statusCommand struct{ userFlags }

type status struct {
	Server              string              `json:"server"`
	User                wire.User           `json:"user"`
	Filter              wire.Model          `json:"filter"`
	Sources             int                 `json:"sources"`
	Destinations        int                 `json:"destinations"`
	FailingFeeds        []wire.Subscription `json:"failing_feeds"`
	FailingDestinations []wire.Destination  `json:"failing_destinations"`
}

func (statusCommand) Run(s *session) error {
	me, err := s.api.Me(s.ctx)
	if err != nil {
		return err
	}
	model, modelErr := s.api.Model(s.ctx)
	subs, subsErr := subscriptions.all(s)
	dests, destsErr := destinations.all(s)
	if err := cmp.Or(modelErr, subsErr, destsErr); err != nil {
		return err
	}
	st := status{Server: s.api.BaseURL, User: me.User, Filter: model, Sources: len(subs), Destinations: len(dests)}
	st.FailingFeeds = slices.DeleteFunc(subs, func(sub wire.Subscription) bool {
		return sub.Health.State == wire.StateOK || sub.Health.State == wire.StateWaiting
	})
	st.FailingDestinations = slices.DeleteFunc(dests, func(d wire.Destination) bool { return d.State == wire.StateOK })
	return report(s, st, s.status)
}

func (s *session) status(st status) {
	model := st.Filter
	s.field("User", st.User.Name+" at "+st.Server)
	s.field("Following", text.Plural(st.Sources, "source")+", to "+text.Plural(st.Destinations, "destination"))
	s.field("Last 30 days", fmt.Sprintf("%d delivered, %d held, %s", model.Delivered, model.Held, text.Plural(model.Duplicates, "duplicate")))
	if model.Shadow > 0 {
		s.field("Shadow mode", fmt.Sprintf("%d of the delivered would have been held", model.Shadow))
	}
	s.field("Ratings", fmt.Sprintf("%d up, %d down", model.Ratings.Up, model.Ratings.Down))
	s.field("Miss budget", percent(model.MissBudget))
	if model.WarmUp.Done {
		s.field("Threshold", fmt.Sprintf("%.1f%%", 100*model.Threshold))
	} else {
		s.field("Warm-up", fmt.Sprintf("%d of the %d likes that it takes", model.WarmUp.Likes, model.WarmUp.Needed))
	}
	s.field("Misses", model.Summary)
	s.field("Counts for", strongest(model.For))
	s.field("Against", strongest(model.Against))

	s.section(len(st.FailingFeeds), `Failing feeds ("feedme feeds refresh ID" tries one now):`)
	printTable(s.console, st.FailingFeeds, "ID\tTITLE*\tSTATE\tFOR\tERROR*", func(sub wire.Subscription) []any {
		return []any{sub.Source, sub.Title, sub.Health.State, age(sub.Health.FailingSince), sub.Health.Error}
	})
	s.section(len(st.FailingDestinations), `Failing destinations ("feedme destinations resume NAME" tries one now):`)
	printTable(s.console, st.FailingDestinations, "NAME*\tSTATE\tFOR\tERROR*", func(d wire.Destination) []any {
		return []any{d.Name, d.State, age(d.FailingSince), d.Error}
	})
	switch {
	case st.Sources == 0:
		s.note("\nNext, follow something: feedme feeds add URL")
	case st.Destinations == 0:
		s.note("\nAlerts go only to the history until you add a destination: feedme destinations add URL")
	}
}

func strongest(influences []wire.Influence) (labels []string) {
	for _, influence := range influences[:min(len(influences), 5)] {
		labels = append(labels, fmt.Sprintf("%s (%s)", influence.Label, influence.Kind))
	}
	return labels
}

func percent(share float64) string { return fmt.Sprintf("%.3g%%", 100*share) }
