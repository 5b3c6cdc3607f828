package eval

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/meaning"
)

// Options say how a log is replayed.
type Options struct {
	// Delay is how long after its alert a rating becomes known.
	Delay time.Duration
	// ClosedLoop learns only from what the filter delivers.
	ClosedLoop bool
	// RatedShare is the share of the alerts shown that are rated.
	RatedShare float64
	MissBudget float64
	Judge      domain.Judge
	Seed       uint64
	// Without names a form of evidence to do without.
	Without string
	// Meaning makes sentence vectors. Without it, alerts are judged by their words.
	Meaning meaning.Encoder
}

// DefaultOptions learn every rating at once.
func DefaultOptions() Options {
	return Options{RatedShare: 1, MissBudget: domain.DefaultMissBudget, Judge: domain.JudgeFeedMe, Seed: 1}
}

// Scored is a line of the log with what the filter made of it before knowing its rating.
type Scored struct {
	*Entry
	filter.Outcome
	Item      *filter.Item
	Delivered bool
	// under has, for each judge and each of the budgets, whether the score was under the threshold.
	under [len(domain.Judges)][len(budgets)]bool
}

// budgets are the points of the curve of noise cut against missed.
var budgets = [...]float64{0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.5}

// team stands in for the store: it keeps what the filter's callers keep, in memory.
type team struct {
	Options
	tallies    domain.Tallies
	model      domain.TeamModel
	members    []*member
	byName     map[string]*member
	alerts     map[string]*arrival
	signatures []domain.Signature
}

type member struct {
	filter.Reader
	// ratings is filled from its end, so that ratings[newest:] has the newest first.
	ratings []domain.Rating
	newest  int
	// byAlert finds an earlier rating of an alert, as an index into ratings.
	byAlert map[string]int
}

// arrival is what is settled when an alert is first seen.
type arrival struct {
	item    *filter.Item
	novelty float32
}

// Replay runs the log as one team: each line is decided, and then its rating is learned.
func Replay(ctx context.Context, log []Entry, options Options) ([]Scored, error) {
	t, scored := newTeam(log, options), make([]Scored, len(log))
	chance := rand.New(rand.NewPCG(options.Seed, 0))
	type pending struct {
		member *member
		thumb  filter.Thumb
	}
	var waiting []pending
	for i := range log {
		e := &log[i]
		for ; len(waiting) > 0 && !waiting[0].thumb.At.After(e.Time); waiting = waiting[1:] {
			if err := t.learn(waiting[0].member, waiting[0].thumb); err != nil {
				return nil, err
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		thumb, err := t.decide(e, i, &scored[i])
		if err != nil {
			return nil, fmt.Errorf("score rating %d: %w", i+1, err)
		}
		if rated := chance.Float64() < t.RatedShare; rated && thumb.Decision.Verdict == domain.Deliver {
			waiting = append(waiting, pending{t.byName[e.User], thumb})
		}
	}
	return scored, nil
}

func newTeam(log []Entry, options Options) *team {
	t := &team{Options: options, tallies: domain.Tallies{}, byName: map[string]*member{}, alerts: map[string]*arrival{}}
	settings := domain.DefaultSettings()
	settings.MissBudget = options.MissBudget
	for i := range log {
		m := t.byName[log[i].User]
		if m == nil {
			// An open loop is shadow mode: everything is shown, whatever the verdict would be.
			m = &member{byAlert: map[string]int{}, Reader: filter.Reader{
				ID: fmt.Sprintf("%06d", len(t.members)), Settings: settings, Shadow: !options.ClosedLoop,
				Seed: strconv.FormatUint(options.Seed, 10), Without: options.Without,
			}}
			t.byName[log[i].User], t.members = m, append(t.members, m)
		}
		m.newest++
	}
	for _, m := range t.members {
		m.ratings = make([]domain.Rating, m.newest)
	}
	return t
}

// decide scores a line, and returns the thumb that its user would give.
func (t *team) decide(e *Entry, position int, s *Scored) (filter.Thumb, error) {
	m, alert := t.byName[e.User], e.Alert.Alert
	alert.ID = alert.Source + "\x00" + alert.ID // a log's ids need be unique only within a source
	first, seen := t.alerts[alert.ID]
	if !seen {
		first = &arrival{item: filter.Parse(alert)}
		t.alerts[alert.ID] = first
	}
	sheet := first.item.Weigh(t.tallies, t.Judge, t.model)
	reading := sheet.Read(t.signatures)
	if !seen {
		first.novelty = reading.Novelty
		if !e.Alert.Private {
			t.signatures = first.item.Join(t.signatures)
		}
	}
	reading.Novelty = first.novelty
	outcome, err := sheet.Decide(reading, m.Reader, e.Time)
	if err != nil {
		return filter.Thumb{}, err
	}
	*s = Scored{Entry: e, Outcome: outcome, Item: first.item, Delivered: outcome.Verdict == domain.Deliver && outcome.Reason.By != domain.ByShadow}
	for j, judge := range domain.Judges {
		for b, budget := range budgets {
			s.under[j][b] = s.Assessment.Scores[j] < float32(filter.Threshold(m.Model, judge, budget))
		}
	}
	decision := domain.Decision{
		User: m.ID, Alert: domain.AlertID(e.Time, position, ""), Source: e.Alert.Source,
		Verdict: s.Verdict, Reason: s.Reason, Assessment: &s.Assessment, Trace: first.item.Trace(),
	}
	m.Remember(decision)
	return filter.Thumb{
		User: m.ID, Thumb: e.Rating, Feedback: domain.Feedback(e.Feedback), At: e.Time.Add(t.Delay),
		Alert: alert, Decision: &decision, Reading: &reading, Item: first.item,
	}, nil
}

// learn records a rating and trains, as the API and the train step do.
func (t *team) learn(m *member, thumb filter.Thumb) error {
	at, again := m.byAlert[thumb.Alert.ID]
	if again {
		thumb.Previous = &m.ratings[at]
	} else {
		m.newest--
		at, m.byAlert[thumb.Alert.ID] = m.newest, m.newest
	}
	rating := thumb.Rating(t.tallies)
	filter.Apply(t.tallies, m.ratings[at], -1)
	filter.Apply(t.tallies, rating, 1)
	m.ratings[at] = rating

	totals := t.tallies[filter.Totals]
	m.Model = filter.FitUser(m.Model, m.ID, m.latest(filter.UserWindow), totals, thumb.At)
	if !filter.TeamDue(t.model, totals) {
		return nil
	}
	// Members who have yet to rate are not counted: the rest of the log must not change a score.
	raters := slices.DeleteFunc(slices.Clone(t.members), func(m *member) bool { return len(m.byAlert) == 0 })
	windows := make([][]domain.Rating, len(raters))
	for i, rater := range raters {
		windows[i] = rater.latest(filter.TeamWindow(len(raters)))
	}
	var err error
	t.model, err = filter.FitTeam(slices.Concat(windows...), totals, thumb.At)
	return err
}

func (m *member) latest(n int) []domain.Rating {
	return m.ratings[m.newest:min(len(m.ratings), m.newest+n)]
}
