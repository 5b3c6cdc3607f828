package classify

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/tally"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

// model is the learned filter as one batch sees it. It is read once, and then asked about each alert in order.
type model struct {
	run *run
	// team and fits are empty if no decision of the batch gets as far as the model.
	team filter.Team
	fits domain.Fits
	// totalsVersion changes with every rating.
	totalsVersion int64
	// readers has the subscribers who have a decision for the model to make, by id.
	readers map[string]filter.Reader
	// items has the alerts that it has to weigh, and scorers and readings those that it has weighed, by id.
	items    map[string]*filter.Item
	scorers  map[string]*filter.Scorer
	readings map[string]domain.Reading
	// encoded has the alerts whose vectors were asked for, by id.
	encoded map[string]*filter.Item
	// lacksVectors is set if the alerts could not be encoded at once. What needs the model is then set aside.
	lacksVectors bool
	// recentRead is team.Recent as it was read, and remembered counts the alerts that were added to it since.
	recentRead store.Versioned[domain.Recent]
	remembered int
}

// scoring is an alert that the filter is to score for a subscriber.
type scoring struct {
	alert      *domain.Alert
	subscriber *subscriber
}

// toScore lists the decisions that nothing else settles, and the backlog, which is settled but also scored.
func (r *run) toScore() []scoring {
	var toScore []scoring
	for i, alert := range r.alerts {
		for j, s := range r.subscribers {
			verdict, _, settled := r.settle(alert, s)
			if !settled || verdict == domain.Backlog {
				toScore = append(toScore, scoring{alert: &r.alerts[i], subscriber: &r.subscribers[j]})
			}
		}
	}
	return toScore
}

// loadModel reads what it takes to score the batch, and no more: nothing if rules decide it all, and only three
// small records if nobody has rated anything.
func (r *run) loadModel(ctx context.Context) (*model, error) {
	m := &model{
		run:      r,
		readers:  map[string]filter.Reader{},
		items:    map[string]*filter.Item{},
		encoded:  map[string]*filter.Item{},
		scorers:  map[string]*filter.Scorer{},
		readings: map[string]domain.Reading{},
	}
	toScore := r.toScore()
	if len(toScore) == 0 {
		return m, nil
	}
	if err := m.loadReaders(ctx, toScore); err != nil {
		return nil, err
	}
	toScore = slices.DeleteFunc(toScore, func(q scoring) bool { return m.hasNothingToGoOn(*q.subscriber) })
	if len(toScore) == 0 {
		return m, nil
	}
	for _, q := range toScore {
		if m.items[q.alert.ID] == nil {
			m.items[q.alert.ID] = filter.Parse(*q.alert)
		}
	}
	if err := m.loadVectors(ctx, toScore); err != nil || m.lacksVectors {
		return m, err
	}
	return m, m.loadTallies(ctx)
}

// consistency is strong for a second look, which depends on the very latest rating. Other reads may lag, at half
// the price.
func (m *model) consistency() table.Consistency { return table.Consistency(m.run.batch.SecondLook) }

func (m *model) loadReaders(ctx context.Context, toScore []scoring) error {
	step, team := m.run.step, m.run.team
	learning, err := step.Store.Learning(ctx, team.ID, tally.Totals, m.consistency())
	if err != nil {
		return err
	}
	asked := map[string]*subscriber{}
	for _, q := range toScore {
		asked[q.subscriber.user.ID] = q.subscriber
	}
	teamModel, err := step.Models.team(ctx, step.Store, team.ID, learning)
	if err != nil {
		return err
	}
	userModels, err := step.Models.users(ctx, step.Store, team.ID, learning.Fits, slices.Sorted(maps.Keys(asked)))
	if err != nil {
		return err
	}

	m.fits = learning.Fits
	m.recentRead = learning.Recent
	m.totalsVersion = learning.TotalsVersion
	m.team = filter.Team{
		Judge:   team.Judge,
		Model:   teamModel,
		Tallies: domain.Tallies{tally.Totals: learning.Totals},
		Recent:  learning.Recent.Value,
	}
	for id, s := range asked {
		m.readers[id] = filter.Reader{
			ID:       id,
			Settings: s.user.Settings,
			Model:    userModels[id],
			Trend:    learning.Fits.Users[id].Trend,
			Topics:   s.sub.Topics,
			Shadow:   s.sub.Mode == domain.Shadow,
		}
	}
	return nil
}

func (m *model) hasNothingToGoOn(s subscriber) bool {
	return m.readers[s.user.ID].HasNothingToGoOn(m.team.Tallies[tally.Totals])
}

// ask has the model decide an alert for a subscriber. For backlog, only the outcome's Assessment is set.
// Even a panic is only an error, since an alert that cannot be scored must still be delivered.
func (m *model) ask(alert domain.Alert, s subscriber) (outcome filter.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if _, loaded := m.readers[s.user.ID]; !loaded {
		return filter.Outcome{}, errNotLoaded
	}
	if m.hasNothingToGoOn(s) {
		return filter.Unweighed(), nil
	}
	if m.items[alert.ID] == nil {
		return filter.Outcome{}, errNotLoaded
	}
	scorer, reading := m.weigh(alert.ID)
	reader := m.readers[s.user.ID]
	now := m.run.step.Now()
	switch {
	case m.run.batch.Backlog:
		outcome.Assessment, err = scorer.Assess(reading, reader, now)
		return outcome, err
	case m.run.batch.SecondLook:
		return scorer.Reconsider(reading, reader, now)
	default:
		return scorer.Decide(reading, reader, now)
	}
}

// errNotLoaded is for a decision that was settled when the model was loaded, by a mute that has ended since.
var errNotLoaded = errors.New("the source was muted until a moment ago")

// weigh does the work that all of an alert's subscribers share, the first time that it is needed.
func (m *model) weigh(alertID string) (*filter.Scorer, domain.Reading) {
	if m.scorers[alertID] == nil {
		m.scorers[alertID] = m.items[alertID].Weigh(m.team)
	}
	if _, read := m.readings[alertID]; !read {
		m.readings[alertID] = m.scorers[alertID].Read()
	}
	return m.scorers[alertID], m.readings[alertID]
}

// remember makes a new alert, with its decisions, part of what later alerts are compared with.
func (m *model) remember(alert domain.Alert, decisions []domain.Decision) {
	item := m.items[alert.ID]
	if item == nil || m.run.batch.Backlog {
		return
	}
	var sentTo []string
	for _, d := range decisions {
		if d.Verdict == domain.Deliver {
			sentTo = append(sentTo, d.User)
		}
	}
	m.team.Recent.Add(item.Trace(m.run.step.Now()), sentTo)
	m.remembered++
}

// decided returns what to store for the batch: its decisions, the alerts' readings, and the team's recent alerts.
func (m *model) decided(decisions []domain.Decision) store.Decided {
	recent := store.RecentUpdate{Read: m.recentRead, Now: m.team.Recent, Added: m.remembered}
	return store.Decided{Decisions: decisions, Readings: m.readings, Recent: recent}
}

// askForTraining has the train step look at each reader whose model the new alerts, or time, may have outdated.
// A message that is lost does no harm, since the next batch asks again.
func (m *model) askForTraining(ctx context.Context) {
	step, batch := m.run.step, m.run.batch
	var jobs []domain.Job
	for _, id := range slices.Sorted(maps.Keys(m.readers)) {
		freshness := filter.Freshness{
			Fit:       m.fits.Users[id],
			Ratings:   m.team.OwnCount(id),
			Interests: m.readers[id].Settings.Interests,
			Team:      m.team.Model,
			CanEncode: step.Vectors.Ready(),
			Now:       step.Now(),
		}
		imported := batch.Backlog && freshness.MayBeOutgrownBy(len(batch.Alerts), batch.Alerts[0])
		if freshness.Due() || freshness.AwaitsAlerts() || imported {
			jobs = append(jobs, domain.Job{Refit: &domain.Refit{Team: m.run.team.ID, User: id}})
		}
	}
	if len(jobs) > 0 {
		step.Jobs.SendOrLog(ctx, jobs...)
	}
}
