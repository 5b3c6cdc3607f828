package eval

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/boilerplate"
	"feedme/shared/filter/meaning"
	"feedme/shared/filter/tally"
)

// team stands in for the store and the steps: it keeps in memory what they keep, and calls the filter as they do.
type team struct {
	options Options
	shared  filter.Team
	// members are in order of first appearance.
	members []*member
	byName  map[string]*member
	byID    map[string]*member
	// items has every alert of the log, and novelties that of each one that has been weighed, by alertID.
	items     map[string]*filter.Item
	novelties map[string]float32
}

type member struct {
	reader filter.Reader
	fit    domain.Fit
	shared *domain.SharedTaste
	// ratings and decisions are newest first.
	ratings   []domain.Rating
	decisions []domain.Decision
	readings  map[string]domain.Reading
}

// alertID names a line's alert. A log's ids need be unique only within a source.
func alertID(e *Entry) string { return e.Alert.Source + "\x00" + e.Alert.ID }

func newTeam(ctx context.Context, log []Entry, options Options) (*team, error) {
	t := &team{
		options:   options,
		shared:    filter.Team{Judge: options.Judge, Tallies: domain.Tallies{}},
		byName:    map[string]*member{},
		byID:      map[string]*member{},
		items:     map[string]*filter.Item{},
		novelties: map[string]float32{},
	}
	patterns := findBoilerplate(log)
	var withText []*filter.Item
	for i := range log {
		entry := &log[i]
		if t.byName[entry.User] == nil {
			t.enrol(entry.User)
		}
		if t.items[alertID(entry)] != nil {
			continue
		}
		alert := entry.Alert.Alert
		alert.ID = alertID(entry)
		alert.Boilerplate = patterns[alert.Source].In(alert)
		item := filter.Parse(alert)
		t.items[alert.ID] = item
		if item.Text() != "" {
			withText = append(withText, item)
		}
	}
	return t, encode(ctx, options.Meaning, withText)
}

// findBoilerplate compares the first distinct alerts of each source, as a poll compares a feed's entries.
func findBoilerplate(log []Entry) map[string]boilerplate.Pattern {
	samples := map[string][]domain.Alert{}
	seen := map[string]bool{}
	for i := range log {
		alert := log[i].Alert.Alert
		if id := alertID(&log[i]); !seen[id] && len(samples[alert.Source]) < boilerplate.SampleSize {
			seen[id] = true
			samples[alert.Source] = append(samples[alert.Source], alert)
		}
	}
	patterns := make(map[string]boilerplate.Pattern, len(samples))
	for source, sample := range samples {
		patterns[source] = boilerplate.Find(sample)
	}
	return patterns
}

func encode(ctx context.Context, encoder meaning.Encoder, items []*filter.Item) error {
	if encoder == nil || len(items) == 0 || encoder.State() == meaning.Off {
		return nil
	}
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = item.Text()
	}
	vectors, err := encoder.Encode(ctx, texts)
	if err != nil {
		return fmt.Errorf("making the sentence vectors of %d alerts: %w", len(texts), err)
	}
	for i, item := range items {
		item.SetVector(vectors[i])
	}
	return nil
}

func (t *team) enrol(name string) {
	settings := domain.DefaultSettings()
	settings.MissBudget = t.options.MissBudget
	m := &member{
		reader: filter.Reader{
			ID:       fmt.Sprintf("%06d", len(t.members)),
			Settings: settings,
			Shadow:   !t.options.ClosedLoop, // an open loop shows everything, whatever the verdict would be
			Seed:     strconv.FormatUint(t.options.Seed, 10),
			Without:  t.options.Without,
		},
		readings: map[string]domain.Reading{},
	}
	t.members = append(t.members, m)
	t.byName[name] = m
	t.byID[m.reader.ID] = m
}

// decide does for a line what the classify step does for an alert.
func (t *team) decide(e *Entry) (Scored, domain.Decision, error) {
	m := t.byName[e.User]
	item := t.items[alertID(e)]
	outcome, err := t.ask(m, item, e.Time)
	if err != nil {
		return Scored{}, domain.Decision{}, err
	}
	scored := Scored{
		Entry:     e,
		Outcome:   outcome,
		Item:      item,
		Delivered: outcome.Verdict == domain.Deliver && outcome.Reason.By != domain.ByShadow,
	}
	share := filter.BudgetShare(m.reader.Model, item, &outcome.Assessment)
	for j, judge := range domain.Judges {
		for b, budget := range budgets {
			threshold := filter.Threshold(m.reader.Model, judge, budget*share)
			scored.under[j][b] = outcome.Assessment.Scores[j] < float32(threshold)
		}
	}

	decision := domain.Decision{
		User:       m.reader.ID,
		Alert:      alertID(e),
		Source:     e.Alert.Source,
		Verdict:    outcome.Verdict,
		Reason:     outcome.Reason,
		Assessment: &outcome.Assessment,
	}
	m.decisions = slices.DeleteFunc(m.decisions, func(d domain.Decision) bool { return d.Alert == decision.Alert })
	m.decisions = slices.Insert(m.decisions[:min(len(m.decisions), filter.StreamSize-1)], 0, decision)

	// The live step has the model fitted again only after the alert that shows the need.
	freshness := t.freshness(m, e.Time)
	if freshness.Due() || freshness.AwaitsAlerts() && freshness.Outgrown(m.stream()) {
		err = t.fitUser(m, e.Time)
	}
	return scored, decision, err
}

func (t *team) ask(m *member, item *filter.Item, now time.Time) (filter.Outcome, error) {
	if m.reader.HasNothingToGoOn(t.shared.Tallies[tally.Totals]) {
		return filter.Unweighed(), nil
	}
	id := item.Alert().ID
	t.shared.Features = tally.FeaturesOf(t.shared.Tallies, item.TallyNames())
	scorer := item.Weigh(t.shared)
	reading := scorer.Read()
	if _, seen := t.novelties[id]; !seen {
		t.novelties[id] = reading.Novelty
	}
	reading.Novelty = t.novelties[id] // an alert does not repeat itself when a second member receives it
	m.readings[id] = reading

	outcome, err := scorer.Decide(reading, m.reader, now)
	var sentTo []string
	if outcome.Verdict == domain.Deliver {
		sentTo = []string{m.reader.ID}
	}
	t.shared.Recent.Add(item.Trace(now), sentTo)
	return outcome, err
}

// vote returns the rating that a line's user gives to their decision.
func (t *team) vote(e *Entry, decision domain.Decision) filter.Vote {
	m := t.byName[e.User]
	item := t.items[decision.Alert]
	vote := filter.Vote{
		User:     m.reader.ID,
		Thumb:    e.Rating,
		Feedback: domain.Feedback(e.Feedback),
		At:       e.Time.Add(t.options.Delay),
		Alert:    item.Alert(),
		Decision: &decision,
		Item:     item,
	}
	if reading, ok := m.readings[decision.Alert]; ok {
		vote.Reading = &reading
	}
	return vote
}

// learn records a rating and trains, as the API and the train step do.
func (t *team) learn(vote filter.Vote) error {
	m := t.byID[vote.User]
	earlier := slices.IndexFunc(m.ratings, func(r domain.Rating) bool { return r.Alert.ID == vote.Alert.ID })
	var rating domain.Rating
	if earlier >= 0 {
		vote.Previous = &m.ratings[earlier]
		rating = vote.Rating(t.shared.Tallies)
		tally.Apply(t.shared.Tallies, *vote.Previous, -1)
		m.ratings[earlier] = rating
	} else {
		rating = vote.Rating(t.shared.Tallies)
		m.ratings = slices.Insert(m.ratings, 0, rating)
	}
	tally.Apply(t.shared.Tallies, rating, 1)

	if err := t.fitTeamIfDue(vote.At); err != nil {
		return err
	}
	freshness := t.freshness(m, vote.At)
	if freshness.Due() || freshness.Overlooks(rating) {
		return t.fitUser(m, vote.At)
	}
	m.reader.Trend = filter.FitTrend(m.ratings)
	return nil
}

func (t *team) freshness(m *member, now time.Time) filter.Freshness {
	return filter.Freshness{Fit: m.fit, Ratings: t.shared.OwnCount(m.reader.ID), Team: t.shared.Model, Now: now}
}

func (t *team) fitUser(m *member, now time.Time) error {
	data := &filter.UserData{
		Reader:  m.reader,
		Team:    t.shared,
		Count:   t.shared.OwnCount(m.reader.ID),
		Ratings: m.latestRatings(filter.UserWindow),
		Stream:  m.stream(),
		Items:   t.items,
	}
	data.Team.Tallies = domain.Tallies{}
	for _, name := range data.TallyNames() {
		data.Team.Tallies[name] = t.shared.Tallies[name]
	}
	for _, teammate := range t.members {
		if teammate.shared != nil {
			data.SharedTastes = append(data.SharedTastes, *teammate.shared)
		}
	}
	fitted, err := filter.FitUser(data, now)
	m.reader.Model = fitted.Model
	m.reader.Trend = fitted.Fit.Trend
	m.fit = fitted.Fit
	m.shared = fitted.Shared
	return err
}

func (t *team) fitTeamIfDue(now time.Time) error {
	totals := t.shared.Tallies[tally.Totals]
	if !filter.TeamDue(t.shared.Model, totals) {
		return nil
	}
	// Members who have yet to rate are not counted: the rest of the log must not change a score.
	raters := slices.DeleteFunc(slices.Clone(t.members), func(m *member) bool { return len(m.ratings) == 0 })
	var ratings []domain.Rating
	for _, rater := range raters {
		ratings = append(ratings, rater.latestRatings(filter.TeamWindow(len(raters)))...)
	}
	var err error
	t.shared.Model, err = filter.FitTeam(ratings, totals, now)
	return err
}

func (m *member) stream() filter.Stream {
	stream, _ := filter.SampleStream(m.decisions)
	return stream
}

func (m *member) latestRatings(n int) []domain.Rating { return m.ratings[:min(len(m.ratings), n)] }
