package store

import (
	"context"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func alertKey(team, id string) table.Key   { return one(team, "alert", id) }
func readingKey(team, id string) table.Key { return one(team, "reading", id) }
func decisions(team, user string) string   { return partition(team, "decisions", user) }

func decisionKey(team, user, alert string) table.Key { return in(decisions(team, user), alert) }

// SaveAlerts stores and indexes alerts for as long as their team keeps history.
func (s *Store) SaveAlerts(ctx context.Context, team domain.Team, alerts []domain.Alert) error {
	expiry := team.Expiry(s.now())
	writes := make([]table.Write, 0, 3*len(alerts)) // most have two rows in the indexes
	for _, alert := range alerts {
		if alert.Text != "" {
			alert.Abridged = true
			writes = append(writes, s.textWrite(team, alert))
		}
		writes = append(writes, expiring(put(alertKey(team.ID, alert.ID), alert), expiry))
		writes = append(writes, indexRows(team.ID, alert, expiry)...)
	}
	return s.write(ctx, writes...)
}

// Alerts returns those of the alerts that are still kept.
func (s *Store) Alerts(ctx context.Context, team string, ids []string) (map[string]domain.Alert, error) {
	key := func(id string) table.Key { return alertKey(team, id) }
	return getMap[string, domain.Alert](ctx, s, table.Strong, ids, key)
}

// Readings returns what the filter worked out for those of the alerts that it has read.
func (s *Store) Readings(ctx context.Context, team string, ids []string) (map[string]domain.Reading, error) {
	key := func(id string) table.Key { return readingKey(team, id) }
	return getMap[string, domain.Reading](ctx, s, table.Strong, ids, key)
}

// Decided is what one run of the classify step has to store.
type Decided struct {
	Decisions []domain.Decision
	// Readings are by alert. An alert keeps its first.
	Readings map[string]domain.Reading
	Recent   RecentUpdate
}

// SaveDecided stores each decision unless its user has one for that alert, and reports which were first.
func (s *Store) SaveDecided(ctx context.Context, team domain.Team, d Decided) (first []bool, err error) {
	expiry := team.Expiry(s.now())
	writes := make([]table.Write, 0, len(d.Decisions)+len(d.Readings)+1)
	for _, decision := range d.Decisions {
		key := decisionKey(team.ID, decision.User, decision.Alert)
		writes = append(writes, expiring(putIf(table.Absent, key, decision), expiry))
	}
	for alert, reading := range d.Readings {
		writes = append(writes, expiring(putIf(table.Absent, readingKey(team.ID, alert), reading), expiry))
	}
	if d.Recent.Added > 0 {
		writes = append(writes, d.Recent.write(team.ID, expiry))
	}
	if len(writes) == 0 {
		return nil, nil
	}
	applied, err := s.table.Write(ctx, writes...)
	if err != nil {
		return nil, failed("writing", writes[0].Partition, err)
	}
	if d.Recent.Added > 0 && !applied[len(writes)-1] {
		err = s.mergeRecent(ctx, team.ID, d.Recent, expiry)
	}
	return applied[:len(d.Decisions)], err
}

// DecisionRef names a decision within a team.
type DecisionRef struct{ User, Alert string }

// DecisionsOf returns those of the decisions that exist.
func (s *Store) DecisionsOf(
	ctx context.Context, team string, refs []DecisionRef,
) (map[DecisionRef]domain.Decision, error) {
	key := func(ref DecisionRef) table.Key { return decisionKey(team, ref.User, ref.Alert) }
	return getMap[DecisionRef, domain.Decision](ctx, s, table.Strong, refs, key)
}

// DecisionsByID returns a user's decisions on those of the alerts that have one.
func (s *Store) DecisionsByID(
	ctx context.Context, user domain.User, alerts []string,
) (map[string]domain.Decision, error) {
	history := decisions(user.Team, user.ID)
	key := func(alert string) table.Key { return in(history, alert) }
	return getMap[string, domain.Decision](ctx, s, table.Strong, alerts, key)
}

// Decisions returns a span of a user's history. It may lag a moment behind the writes.
func (s *Store) Decisions(ctx context.Context, user domain.User, span Span) ([]domain.Decision, error) {
	return list[domain.Decision](ctx, s, span.of(decisions(user.Team, user.ID), table.Eventual))
}

// Overturn replaces a hold with the decision of a second look, and returns the decision that then stands.
func (s *Store) Overturn(
	ctx context.Context, team domain.Team, d domain.Decision,
) (standing domain.Decision, changed bool, err error) {
	key := decisionKey(team.ID, d.User, d.Alert)
	expiry := team.Expiry(domain.Arrival(d.Alert))
	err = Retry(ctx, MaxTries, func() error {
		old, err := get[domain.Decision](ctx, s, key, "alert")
		standing = old.Value
		changed = false
		if err != nil {
			return err
		}
		if standing.Verdict != domain.Hold {
			return nil
		}
		standing = d
		changed = true
		return s.commit(ctx, expiring(putIf(old.unchanged(), key, d), expiry))
	})
	return standing, changed, err
}

// DayCount names one count of a day: a user's decisions of one kind.
type DayCount struct{ User, Kind string }

func dayKey(team string, day time.Time) table.Key {
	return in(partition(team, "days"), day.UTC().Format(time.DateOnly))
}

// CountDay adds to a day's counts, of which there may be up to table.MaxAdds. The whole team shares one
// item, so that counting costs one write for a batch and not one for each user.
func (s *Store) CountDay(ctx context.Context, team domain.Team, day time.Time, counts map[DayCount]int64) error {
	const tries = 5
	counters := map[string]int64{}
	for count, n := range counts {
		counters[count.User+"/"+count.Kind] = n
	}
	write := table.Write{
		Action: table.Add,
		Item:   table.Item{Key: dayKey(team.ID, day), Counters: counters, Expires: team.Expiry(s.now())},
	}
	return Retry(ctx, tries, func() error { return s.commit(ctx, write) })
}

// Days returns a user's counts by date and kind, from a day on.
func (s *Store) Days(ctx context.Context, user domain.User, from time.Time) (map[string]map[string]int64, error) {
	first := dayKey(user.Team, from)
	items, err := s.table.Query(ctx, table.Range{Partition: first.Partition, From: first.Sort})
	if err != nil {
		return nil, failed("listing", first.Partition, err)
	}
	days := make(map[string]map[string]int64, len(items))
	for _, item := range items {
		days[item.Sort] = map[string]int64{}
		for name, n := range item.Counters {
			if kind, own := strings.CutPrefix(name, user.ID+"/"); own {
				days[item.Sort][kind] = n
			}
		}
	}
	return days, nil
}

// ErrNoAlert answers for an alert that is not in a user's history.
var ErrNoAlert = domain.ErrNotFound.Errorf("your history has no such alert; check the id")

// HistoryItem returns an alert of a user's history with its decision, or ErrNoAlert.
func (s *Store) HistoryItem(ctx context.Context, user domain.User, id string) (domain.Alert, domain.Decision, error) {
	if domain.Arrival(id).IsZero() {
		return domain.Alert{}, domain.Decision{}, ErrNoAlert
	}
	decisions, err := s.DecisionsByID(ctx, user, []string{id})
	if err != nil {
		return domain.Alert{}, domain.Decision{}, err
	}
	alerts, err := s.Alerts(ctx, user.Team, []string{id})
	if err != nil {
		return domain.Alert{}, domain.Decision{}, err
	}
	alert, kept := alerts[id]
	decision, decided := decisions[id]
	if !kept || !decided || user.Hides(alert) {
		return domain.Alert{}, domain.Decision{}, ErrNoAlert
	}
	return alert, decision, nil
}
