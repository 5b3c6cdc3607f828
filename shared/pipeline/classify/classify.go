package classify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/store"
)

// run is the work on one batch.
type run struct {
	step        *Step
	batch       domain.Batch
	team        domain.Team
	alerts      []domain.Alert
	subscribers []subscriber
	// ruled has, by user and alert, the rule that matched or failed.
	ruled map[store.DecisionRef]rule.Result
	// repeats has, by user and alert, what the user has had of the same article from another source.
	repeats map[store.DecisionRef]repeat
	// precedents has, by user and alert, the decision on the earlier news of the alert's incident or alarm.
	precedents map[store.DecisionRef]domain.Decision
	// stories has, by user and alert, the story that the alert joins because another source told of its event.
	stories map[store.DecisionRef]joined
	// deliveries are the jobs that send what was kept.
	deliveries []domain.Job
	// slowJobs are the batches that decide what was set aside.
	slowJobs []domain.Job
}

// subscriber is a user for whom a batch is being decided.
type subscriber struct {
	user domain.User
	sub  domain.Subscription
}

func refOf(alert domain.Alert, s subscriber) store.DecisionRef {
	return store.DecisionRef{User: s.user.ID, Alert: alert.ID}
}

// Classify decides a batch, and returns the jobs that follow from it. A decision is written only where there is none
// yet, and deliveries follow the stored decisions. So a repeat finishes what an earlier run began, and changes nothing.
func (s *Step) Classify(ctx context.Context, batch domain.Batch) ([]domain.Job, error) {
	if len(batch.Alerts)*len(batch.Users) > domain.MaxBatchDecisions {
		return nil, s.Jobs.Submit(ctx, split(batch, domain.MaxBatchDecisions)...)
	}
	r := &run{step: s, batch: batch}
	if err := r.classify(ctx); err != nil {
		return nil, fmt.Errorf("deciding %d alerts of source %s in team %s: %w",
			len(batch.Alerts), batch.Source, batch.Team, err)
	}
	return append(r.deliveries, r.slowJobs...), nil
}

func (r *run) classify(ctx context.Context) error {
	if err := r.load(ctx); err != nil {
		return err
	}
	if len(r.alerts) == 0 || len(r.subscribers) == 0 {
		return nil
	}

	err := r.applyRules(ctx)
	if errors.Is(err, errTooMuchWork) {
		return r.step.Jobs.Submit(ctx, split(r.batch, heavyBatchDecisions)...)
	}
	if err != nil {
		return err
	}
	if err := r.loadPrecedents(ctx); err != nil {
		return err
	}
	if err := r.findRepeats(ctx); err != nil {
		return fmt.Errorf("looking for duplicates: %w", err)
	}
	if len(r.alerts) == 0 { // all of them wait for another source's copy
		return nil
	}

	decideAll := r.decideAll
	if r.batch.SecondLook {
		decideAll = r.reconsiderAll
	}
	final, made, err := decideAll(ctx)
	if err != nil {
		return err
	}
	r.countDecisions(ctx, made)
	if r.batch.Backlog {
		// A stored decision may be from an earlier subscription, and must not be delivered again.
		return nil
	}
	if err := r.step.Store.IndexTellings(ctx, r.team, final); err != nil {
		return fmt.Errorf("indexing later tellings: %w", err)
	}
	r.deliveries, err = r.step.Outbox.Enqueue(ctx, r.users(), final)
	if err != nil {
		return fmt.Errorf("queueing deliveries: %w", err)
	}
	return r.reportRunOuts(ctx)
}

// split cuts a batch into jobs of at most size decisions. It cuts by alerts where it can, so that what is read
// for an alert is read once for all its users.
func split(batch domain.Batch, size int) []domain.Job {
	var jobs []domain.Job
	for users := range slices.Chunk(batch.Users, size) {
		for alerts := range slices.Chunk(batch.Alerts, size/len(users)) {
			part := batch
			part.Users = users
			part.Alerts = alerts
			jobs = append(jobs, domain.Job{Batch: &part})
		}
	}
	return jobs
}

// decideAll decides and stores. It returns the decisions as they are now stored, and those of them that this run made.
func (r *run) decideAll(ctx context.Context) (final, made []domain.Decision, err error) {
	m, err := r.loadModel(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("loading the model: %w", err)
	}
	if err := r.findStories(ctx, m); err != nil {
		return nil, nil, fmt.Errorf("looking for stories: %w", err)
	}
	decided := make([]domain.Decision, 0, len(r.alerts)*len(r.subscribers))
	for _, alert := range r.alerts {
		first := len(decided)
		var unsettled []string
		for _, s := range r.subscribers {
			if m.lacksVectors && !r.isSettled(alert, s) {
				unsettled = append(unsettled, s.user.ID)
			} else {
				decided = append(decided, r.fold(r.decide(m, alert, s)))
			}
		}
		if len(unsettled) > 0 {
			r.setAside(alert, unsettled)
		} else {
			m.remember(alert, decided[first:])
		}
	}

	written, err := r.step.Store.SaveDecided(ctx, r.team, m.decided(decided))
	if err != nil {
		return nil, nil, fmt.Errorf("saving decisions: %w", err)
	}
	m.askForTraining(ctx)

	made = make([]domain.Decision, 0, len(decided))
	var madeBefore []store.DecisionRef
	for i, d := range decided {
		if written[i] {
			made = append(made, d)
		} else {
			madeBefore = append(madeBefore, store.DecisionRef{User: d.User, Alert: d.Alert})
		}
	}
	stored, err := r.step.Store.DecisionsOf(ctx, r.team.ID, madeBefore)
	if err != nil {
		return nil, nil, fmt.Errorf("reading earlier decisions: %w", err)
	}
	final = slices.Clip(made)
	for _, ref := range madeBefore {
		final = append(final, stored[ref])
	}
	return final, made, nil
}
