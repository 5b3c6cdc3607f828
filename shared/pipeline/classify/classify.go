package classify

import (
	"context"
	"errors"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/store"
)

// subscriber is a user for whom a batch is being decided.
type subscriber struct {
	domain.User
	sub   domain.Subscription
	rules rule.Set
}

// round is one run of the classify step.
type round struct {
	*Step
	batch       domain.Batch
	team        domain.Team
	alerts      []domain.Alert
	subscribers []subscriber
	// firsts has, for each decision to make, the delivered alert that it would repeat.
	firsts map[store.DecisionRef]domain.Alert
}

// Classify decides a batch. Decisions are written only where there is none, and then whatever stands is
// queued for delivery, so that a repeat finishes what an earlier run began and changes nothing.
func (s *Step) Classify(ctx context.Context, batch domain.Batch) error {
	if len(batch.Alerts)*len(batch.Users) > domain.MaxBatchDecisions {
		return s.Jobs.Submit(ctx, split(batch)...)
	}
	r := &round{Step: s, batch: batch}
	if err := r.load(ctx); err != nil || len(r.alerts) == 0 || len(r.subscribers) == 0 {
		return err
	}
	if err := r.findDuplicates(ctx); err != nil || len(r.alerts) == 0 {
		return err
	}
	settle := r.decideAll
	if batch.SecondLook {
		settle = r.reconsiderAll
	}
	standing, made, err := settle(ctx)
	if err != nil {
		return err
	}
	err = r.Outbox.Enqueue(ctx, r.users(), standing)
	r.countDecisions(ctx, made)
	return err
}

// split cuts a batch by alerts, so that what is read for an alert is read once for all its users.
func split(batch domain.Batch) (jobs []domain.Job) {
	for users := range slices.Chunk(batch.Users, domain.MaxBatchDecisions) {
		for alerts := range slices.Chunk(batch.Alerts, domain.MaxBatchDecisions/len(users)) {
			part := batch
			part.Users, part.Alerts = users, alerts
			jobs = append(jobs, domain.Job{Batch: &part})
		}
	}
	return jobs
}

// load reads the batch's alerts and subscribers. Whoever has left since it was accepted is left out.
func (r *round) load(ctx context.Context) (err error) {
	if r.team, err = r.Store.Team(ctx, r.batch.Team); errors.Is(err, domain.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	alerts, err := r.Store.Alerts(ctx, r.team.ID, r.batch.Alerts)
	if err != nil {
		return err
	}
	for _, id := range r.batch.Alerts {
		if alert, ok := alerts[id]; ok {
			r.alerts = append(r.alerts, alert)
			delete(alerts, id)
		}
	}
	users, err := r.Store.UsersByID(ctx, r.team.ID, r.batch.Users)
	if err != nil {
		return err
	}
	followers, err := r.Store.Followers(ctx, r.team.ID, r.batch.Source)
	if r.batch.Source == domain.NoticeSource {
		for _, id := range r.batch.Users {
			followers = append(followers, domain.Subscription{User: id, Timing: domain.Instant})
		}
	}
	for _, sub := range followers {
		if user, ok := users[sub.User]; ok {
			r.subscribers = append(r.subscribers, subscriber{user, sub, rule.Compile(user.Rules)})
			delete(users, sub.User)
		}
	}
	return err
}

// decideAll returns the decisions that stand, and those among them that this run made.
func (r *round) decideAll(ctx context.Context) (standing, made []domain.Decision, err error) {
	m, err := r.loadModel(ctx)
	if err != nil {
		return nil, nil, err
	}
	var decided []domain.Decision
	for _, alert := range r.alerts {
		m.turnTo(alert)
		for _, s := range r.subscribers {
			d := r.decide(m, alert, s)
			m.readers[s.ID].Remember(d)
			decided = append(decided, d)
		}
	}
	first, err := r.Store.SaveDecided(ctx, r.team, m.decided(decided))
	if err != nil {
		return nil, nil, err
	}
	var earlier []store.DecisionRef
	for i, d := range decided {
		if first[i] {
			made = append(made, d)
		} else {
			earlier = append(earlier, store.DecisionRef{User: d.User, Alert: d.Alert})
		}
	}
	stored, err := r.Store.DecisionsOf(ctx, r.team.ID, earlier)
	standing = slices.Clone(made)
	for _, ref := range earlier {
		standing = append(standing, stored[ref])
	}
	return standing, made, err
}

// users returns the batch's subscribers by id.
func (r *round) users() map[string]domain.User {
	users := make(map[string]domain.User, len(r.subscribers))
	for _, s := range r.subscribers {
		users[s.ID] = s.User
	}
	return users
}

// KindShadow is the kind under which a day counts what was delivered only because of shadow mode.
// Its other kinds are the verdicts.
const KindShadow = "shadow"

// countDecisions keeps the daily figures that users see. They are not worth failing the step for:
// its repeat would find the decisions made, and count nothing.
func (r *round) countDecisions(ctx context.Context, made []domain.Decision) {
	counts, day := map[store.DayCount]int64{}, r.Now()
	for _, d := range made {
		r.Count("decisions", string(d.Verdict), 1)
		kind := string(d.Verdict)
		switch d.Reason.By {
		case domain.ByBacklog, domain.ByNotice:
			continue
		case domain.ByShadow:
			kind = KindShadow
		case domain.BySecondLook:
			counts[store.DayCount{User: d.User, Kind: string(domain.Hold)}]--
			day = domain.Arrival(d.Alert)
		}
		counts[store.DayCount{User: d.User, Kind: kind}]++
	}
	if len(counts) == 0 {
		return
	}
	if err := r.Store.CountDay(ctx, r.team, day, counts); err != nil {
		r.Log.Warn("some decisions are missing from the daily figures", "team", r.team.ID, "error", err)
	}
}
