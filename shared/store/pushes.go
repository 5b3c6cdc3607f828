package store

import (
	"context"
	"errors"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// PushStates is the latest state that an inbox has accepted under each of some keys, as it was read.
// A key that was pushed without a state has the empty one.
type PushStates struct {
	// stored holds true for a key without a state, and otherwise the state.
	stored map[string]Versioned[any]
}

// Of returns a key's latest state, and whether the inbox has seen the key.
func (p PushStates) Of(key string) (state string, seen bool) {
	record := p.stored[key]
	state, _ = record.Value.(string)
	return state, record.Exists()
}

// PushStates reads what an inbox has accepted under some keys.
func (s *Store) PushStates(ctx context.Context, inbox domain.Source, keys []string) (PushStates, error) {
	tableKeys := make([]table.Key, len(keys))
	for i, key := range keys {
		tableKeys[i] = seenKey(inbox.Team, inbox.ID, key)
	}
	records, err := getAll[any](ctx, s, table.Strong, tableKeys...)
	if err != nil {
		return PushStates{}, err
	}
	states := PushStates{stored: make(map[string]Versioned[any], len(keys))}
	for i, key := range keys {
		states.stored[key] = records[i]
	}
	return states, nil
}

// alarmHistoryKey is among the inbox's pushed ids, so that it is backed up and erased with them. The NUL keeps it
// apart from any that a sender is likely to choose.
func alarmHistoryKey(inbox domain.Source, alarm string) table.Key {
	return seenKey(inbox.Team, inbox.ID, "\x00alarm "+alarm)
}

// AlarmHistories is what an inbox remembers of some alarms.
type AlarmHistories struct {
	// ByAlarm has an entry for each alarm that was asked for. An Acceptance stores the entries that its caller changed.
	ByAlarm map[string]domain.AlarmHistory
	stored  map[string]Versioned[domain.AlarmHistory]
}

// AlarmHistories reads what an inbox remembers of some alarms. The history of a new alarm is zero.
func (s *Store) AlarmHistories(ctx context.Context, inbox domain.Source, alarms []string) (AlarmHistories, error) {
	if len(alarms) == 0 {
		return AlarmHistories{}, nil
	}
	keys := make([]table.Key, len(alarms))
	for i, alarm := range alarms {
		keys[i] = alarmHistoryKey(inbox, alarm)
	}
	records, err := getAll[domain.AlarmHistory](ctx, s, table.Strong, keys...)
	if err != nil {
		return AlarmHistories{}, err
	}
	histories := AlarmHistories{
		ByAlarm: map[string]domain.AlarmHistory{},
		stored:  map[string]Versioned[domain.AlarmHistory]{},
	}
	for i, alarm := range alarms {
		histories.ByAlarm[alarm] = records[i].Value
		histories.stored[alarm] = records[i]
	}
	return histories, nil
}

// MaxAcceptedKeys is how many keys and alarms fit one transaction, beside two jobs, or an inbox and its window.
const MaxAcceptedKeys = table.MaxTransactWrites - 3

// Acceptance is what becomes true at once when an inbox accepts alerts.
type Acceptance struct {
	Inbox domain.Source
	// States has the new state of each key, which must be as in Before until then.
	States map[string]string
	Before PushStates
	Alarms AlarmHistories
}

func (s *Store) stateWrites(a Acceptance) []table.Write {
	var writes []table.Write
	for key, state := range a.States {
		var value any = true
		if state != "" {
			value = state
		}
		write := putIf(a.Before.stored[key].unchanged(), seenKey(a.Inbox.Team, a.Inbox.ID, key), value)
		writes = append(writes, expiring(write, s.now().Add(seenFor)))
	}
	for alarm, history := range a.Alarms.ByAlarm {
		if old := a.Alarms.stored[alarm]; history.Latest != old.Value.Latest {
			write := putIf(old.unchanged(), alarmHistoryKey(a.Inbox, alarm), history)
			writes = append(writes, expiring(write, s.now().Add(seenFor)))
		}
	}
	return writes
}

// AcceptForFollowers records an acceptance and files the job that decides its alerts. It returns ErrChanged if
// one of the keys or alarms was pushed meanwhile.
func (s *Store) AcceptForFollowers(ctx context.Context, a Acceptance, jobs []domain.Job) error {
	return s.commit(ctx, append(s.stateWrites(a), filings(jobs)...)...)
}

// AcceptUnfollowed records an acceptance, and puts its alerts in the inbox's window, where a first follower finds
// them. Old must have been read before the followers were: subscribing rewrites the inbox, so whoever has
// subscribed since then causes ErrChanged.
func (s *Store) AcceptUnfollowed(
	ctx context.Context, a Acceptance, old Versioned[domain.Source], alerts []string,
) error {
	inbox := old.Value
	earlier, err := s.Window(ctx, inbox.Team, inbox.ID)
	if err != nil {
		return err
	}
	window := make([]domain.Mark, len(alerts), len(alerts)+len(earlier))
	for i, id := range alerts {
		window[len(alerts)-1-i].Alert = id // newest first
	}
	window = append(window, earlier...)
	inbox.Unfollowed = len(window)
	writes := append(s.stateWrites(a), saveSource(old, inbox)...)
	return s.commit(ctx, append(writes, put(windowKey(inbox.Team, inbox.ID), window))...)
}

// ClearUnfollowed empties the window of an inbox that has found a follower.
func (s *Store) ClearUnfollowed(ctx context.Context, old Versioned[domain.Source]) error {
	inbox := old.Value
	inbox.Unfollowed = 0
	return s.commit(ctx, append(saveSource(old, inbox), remove(windowKey(inbox.Team, inbox.ID)))...)
}

// refusedFor is how long a refused body is kept. It may hold whatever the sender knows.
const refusedFor = 7 * 24 * time.Hour

func refusedKey(team, inbox string) table.Key { return one(team, "refused", inbox) }

// SaveRefused replaces the request that an inbox last refused.
func (s *Store) SaveRefused(ctx context.Context, inbox domain.Source, refused domain.RefusedPush) error {
	return s.write(ctx, expiring(put(refusedKey(inbox.Team, inbox.ID), refused), s.now().Add(refusedFor)))
}

// Refused returns the request that an inbox last refused.
func (s *Store) Refused(ctx context.Context, inbox domain.Source) (domain.RefusedPush, error) {
	record, err := lookup[domain.RefusedPush](ctx, s, refusedKey(inbox.Team, inbox.ID))
	if err == nil && !record.Exists() {
		return domain.RefusedPush{}, domain.ErrNotFound.Errorf("the inbox holds no refused request; it keeps one for a week")
	}
	return record.Value, err
}

// ForgetRefused removes a refused request, unless a later one has replaced it.
func (s *Store) ForgetRefused(ctx context.Context, inbox domain.Source, refused domain.RefusedPush) error {
	key := refusedKey(inbox.Team, inbox.ID)
	record, err := lookup[domain.RefusedPush](ctx, s, key)
	if err != nil || !record.Value.Time.Equal(refused.Time) || record.Value.Body != refused.Body {
		return err
	}
	removal := remove(key)
	removal.If = record.unchanged()
	if err := s.commit(ctx, removal); !errors.Is(err, ErrChanged) {
		return err
	}
	return nil
}
