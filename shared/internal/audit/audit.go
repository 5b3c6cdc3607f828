// Package audit words the events of a team's audit log. The store writes them in the same transaction as the change
// that they describe, so the log has every change and no other.
//
// Events name people, channels, destinations and lists. They name a rule by its id and a changed setting by its
// name, never by its value: a condition may name a private feed, and an address is a secret.
package audit

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// Event returns an event in which a user's Actor did something to that user. The store gives it an id and a time.
func Event(user domain.User, action domain.Action, format string, args ...any) domain.Event {
	return domain.Event{
		Actor:    user.Actor.Name,
		Operator: user.Actor.Kind == domain.OperatorActor,
		Action:   action,
		Subject:  user.Name,
		Text:     fmt.Sprintf(format, args...),
	}
}

// Created describes the making of a user. Names has the team's users by id.
func Created(user domain.User, names map[string]string) []domain.Event {
	role := ""
	if user.Admin {
		role = " as an admin"
	}
	switch {
	case user.Channel:
		made := Event(user, domain.UserAdded, "made the channel %s", user.Name)
		return append([]domain.Event{made}, managerChanges(nil, user, names)...)
	case user.Invited:
		return []domain.Event{Event(user, domain.UserInvited, "invited %s%s", user.Name, role)}
	}
	return []domain.Event{Event(user, domain.UserAdded, "added %s%s", user.Name, role)}
}

// Removed describes the deletion of a user.
func Removed(user domain.User) domain.Event {
	switch {
	case user.Channel:
		return Event(user, domain.UserRemoved, "deleted the channel %s", user.Name)
	case user.Actor.ID == user.ID:
		return Event(user, domain.UserRemoved, "left the team")
	}
	return Event(user, domain.UserRemoved, "removed %s", user.Name)
}

// Changes describes what after.Actor has changed about a user: one event at most for each action, however many rules
// or managers it covers. A person's rules and destinations are their own business, and are left out. Names has the
// team's users by id, and is needed only if the managers differ.
func Changes(before, after domain.User, names map[string]string) []domain.Event {
	var events []domain.Event
	logIf := func(happened bool, action domain.Action, format string) {
		if happened {
			events = append(events, Event(after, action, format, after.Name))
		}
	}
	if before.Name != after.Name {
		events = append(events, Event(after, domain.UserRenamed, "renamed %s to %s", before.Name, after.Name))
	}
	logIf(after.Admin && !before.Admin, domain.UserPromoted, "made %s an admin")
	logIf(before.Admin && !after.Admin, domain.UserDemoted, "ended the admin role of %s")
	if !after.Channel {
		return events
	}
	logIf(after.Open && !before.Open, domain.ChannelOpened, "opened the history of %s to the team")
	logIf(before.Open && !after.Open, domain.ChannelClosed, "closed the history of %s to the team")
	logIf(reordered(before.Rules, after.Rules), domain.RulesReordered, "changed the order of the rules of %s")
	return slices.Concat(events,
		managerChanges(before.Managers, after, names),
		rules.changes(after, before.Rules, after.Rules),
		lists.changes(after, before.Lists, after.Lists),
		destinations.changes(after, before.Destinations, after.Destinations),
	)
}

func managerChanges(before []string, channel domain.User, names map[string]string) []domain.Event {
	// onlyIn leaves out those who have left the team, whose removal has an event of its own.
	onlyIn := func(these, others []string) (named []string) {
		for _, id := range these {
			if name, member := names[id]; member && !slices.Contains(others, id) {
				named = append(named, name)
			}
		}
		return named
	}
	var events []domain.Event
	if added := onlyIn(channel.Managers, before); len(added) > 0 {
		events = append(events, Event(channel, domain.ManagerAdded,
			"added %s to the managers of %s", strings.Join(added, ", "), channel.Name))
	}
	if removed := onlyIn(before, channel.Managers); len(removed) > 0 {
		events = append(events, Event(channel, domain.ManagerRemoved,
			"removed %s from the managers of %s", strings.Join(removed, ", "), channel.Name))
	}
	return events
}

// reordered reports whether the rules that stayed are in another order.
func reordered(before, after []domain.Rule) bool {
	idsAlsoIn := func(these, others []domain.Rule) (ids []string) {
		for _, rule := range these {
			if slices.ContainsFunc(others, func(other domain.Rule) bool { return other.ID == rule.ID }) {
				ids = append(ids, rule.ID)
			}
		}
		return ids
	}
	return !slices.Equal(idsAlsoIn(before, after), idsAlsoIn(after, before))
}

// collection says how to log the changes to one of a channel's lists of things.
type collection[T any] struct {
	added, changed, deleted domain.Action
	id, describe            func(T) string
	// labels has a word for each field whose Go name would not do. An empty one marks a field that no manager sets.
	labels map[string]string
}

var (
	rules = collection[domain.Rule]{
		added: domain.RuleAdded, changed: domain.RuleChanged, deleted: domain.RuleDeleted,
		id:       func(r domain.Rule) string { return r.ID },
		describe: func(r domain.Rule) string { return fmt.Sprintf("the %s rule %s", r.Action, r.ID) },
		labels:   map[string]string{"When": "condition", "Expires": "end", "RanOut": ""},
	}
	lists = collection[domain.ListRef]{
		added: domain.ListAdded, changed: domain.ListChanged, deleted: domain.ListDeleted,
		id:       func(l domain.ListRef) string { return l.Name },
		describe: func(l domain.ListRef) string { return "the list " + l.Name },
		labels:   map[string]string{"Hash": "items", "Size": ""},
	}
	destinations = collection[domain.Destination]{
		added: domain.DestinationAdded, changed: domain.DestinationChanged, deleted: domain.DestinationDeleted,
		id:       func(d domain.Destination) string { return d.ID },
		describe: func(d domain.Destination) string { return fmt.Sprintf("the %s destination “%s”", d.Kind, d.Name) },
		labels: map[string]string{
			"URL": "address", "ChatID": "chat", "LinkKey": "links revoked", "SigningSecret": "signing secret",
			"OneTap": "one tap", "TrackOpens": "tracking of opens", "DailyCap": "daily cap", "RoutedOnly": "routed only",
			"DigestOnly": "digest only", "Blocked": "", "Moved": "",
		},
	}
)

func (c collection[T]) changes(channel domain.User, before, after []T) []domain.Event {
	find := func(things []T, wanted T) int {
		return slices.IndexFunc(things, func(thing T) bool { return c.id(thing) == c.id(wanted) })
	}
	var added, changed, deleted []string
	for _, thing := range after {
		i := find(before, thing)
		if i < 0 {
			added = append(added, c.describe(thing))
		} else if fields := c.changedFields(before[i], thing); len(fields) > 0 {
			changed = append(changed, c.describe(thing)+" ("+strings.Join(fields, ", ")+")")
		}
	}
	for _, thing := range before {
		if find(after, thing) < 0 {
			deleted = append(deleted, c.describe(thing))
		}
	}

	var events []domain.Event
	log := func(things []string, action domain.Action, format string) {
		if len(things) > 0 {
			events = append(events, Event(channel, action, format, text.FirstFew(things), channel.Name))
		}
	}
	log(added, c.added, "added %s to %s")
	log(changed, c.changed, "changed %s in %s")
	log(deleted, c.deleted, "deleted %s from %s")
	return events
}

// changedFields compares by reflection, so that a new setting is logged without being named here.
func (c collection[T]) changedFields(before, after T) []string {
	var changed []string
	for field, old := range reflect.ValueOf(before).Fields() {
		label, labelled := c.labels[field.Name]
		if (!labelled || label != "") && !same(old, reflect.ValueOf(after).FieldByIndex(field.Index)) {
			changed = append(changed, cmp.Or(label, strings.ToLower(field.Name)))
		}
	}
	return changed
}

// same takes a list or map that is empty to equal one that is nil.
func same(a, b reflect.Value) bool {
	hasItems := a.Kind() == reflect.Slice || a.Kind() == reflect.Map
	return hasItems && a.Len()+b.Len() == 0 || reflect.DeepEqual(a.Interface(), b.Interface())
}
