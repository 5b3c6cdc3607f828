package store

import (
	"context"
	"time"

	"feedme/shared/domain"
)

// Formats 1 and 2 kept a destination's health in flags. They become a named state.
var migrateHealth = migration{name: "health of destinations", to: 3, user: eachOutbox(nameHealth)}

// format2Health is what those formats stored of it in an outbox's Progress.
type format2Health struct {
	Worked    time.Time `cbor:"Worked"`
	Recovered time.Time `cbor:"Recovered"`
	Trouble   struct {
		Failures int       `cbor:"Failures"`
		Since    time.Time `cbor:"Since"`
		Last     time.Time `cbor:"Last"`
		Status   int       `cbor:"Status"`
		Error    string    `cbor:"Error"`
		Refusals int       `cbor:"Refusals"`
		RetryAt  time.Time `cbor:"RetryAt"`
		Paused   bool      `cbor:"Paused"`
		// Warned is when the user was told of the failures, and Told when of the pause.
		Warned time.Time `cbor:"Warned"`
		Told   time.Time `cbor:"Told"`
	} `cbor:"Trouble"`
}

func nameHealth(ctx context.Context, s *Store, ref domain.OutboxRef, _ string) (string, error) {
	old, err := lookup[struct{ Progress format2Health }](ctx, s, outboxKey(ref))
	if err != nil || old.Value.Progress == (format2Health{}) {
		return "", err
	}
	box, err := lookup[domain.Outbox](ctx, s, outboxKey(ref))
	if err != nil {
		return "", err
	}
	box.Value.Progress.Health = old.Value.Progress.named()
	return "", s.commit(ctx, putIf(old.unchanged(), outboxKey(ref), box.Value))
}

// named leaves Health.Worked empty, because the old time may be that of a test. It calls no outage selective,
// which the next alert to get through will show.
func (old format2Health) named() domain.Health {
	health := domain.Health{Reached: old.Worked, Recovered: old.Recovered}
	trouble := old.Trouble
	if trouble.Failures == 0 {
		return health
	}
	last := domain.Attempt{Time: trouble.Last, Status: trouble.Status, Refused: trouble.Refusals > 0}
	health.Outage = domain.Outage{
		Failure: domain.Failure{Since: trouble.Since, Last: last},
		Rounds:  trouble.Failures,
		Problem: trouble.Error,
		RetryAt: trouble.RetryAt,
	}
	health.State = domain.Failing
	health.Told = trouble.Warned
	if trouble.Paused {
		health.State = domain.Paused
		health.Told = trouble.Told
	}
	return health
}
