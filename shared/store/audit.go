package store

import (
	"context"
	"slices"
	"sync/atomic"

	"feedme/shared/domain"
	"feedme/shared/internal/audit"
	"feedme/shared/store/table"
)

func auditLog(team string) string { return partition(team, "audit") }

// eventsLogged orders the events that this process logs within one millisecond.
var eventsLogged atomic.Uint32

// logged returns the writes that add events to a team's audit log.
func (s *Store) logged(team string, events ...domain.Event) []table.Write {
	writes := make([]table.Write, len(events))
	for i, event := range events {
		event.At = s.now()
		event.ID = domain.AlertID(event.At, int(eventsLogged.Add(1)), domain.RandomID(7))
		writes[i] = expiring(put(in(auditLog(team), event.ID), event), event.At.Add(domain.AuditLife))
	}
	return writes
}

// loggedChanges returns the writes that log what after.Actor has changed about a user.
func (s *Store) loggedChanges(ctx context.Context, before, after domain.User) (_ []table.Write, err error) {
	var names map[string]string
	if !slices.Equal(before.Managers, after.Managers) {
		names, err = s.UserNames(ctx, after.Team)
	}
	return s.logged(after.Team, audit.Changes(before, after, names)...), err
}

// snapshot returns a copy of a user whose changes leave the original alone, as far as the audit log looks.
func snapshot(user domain.User) domain.User {
	user.Managers = slices.Clone(user.Managers)
	user.Rules = slices.Clone(user.Rules)
	user.Lists = slices.Clone(user.Lists)
	user.Destinations = slices.Clone(user.Destinations)
	return user
}

// Events returns a span of a team's audit log, by time.
func (s *Store) Events(ctx context.Context, team string, span Span) ([]domain.Event, error) {
	return list[domain.Event](ctx, s, span.of(auditLog(team), table.Strong))
}
