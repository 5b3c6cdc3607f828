package filter

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/filter/tally"
)

// team keeps in memory what the pipeline keeps in the table, and calls the filter as it does.
type team struct {
	Team
	t       testing.TB
	now     time.Time
	encoder meaning.Encoder
	readers map[string]*Reader
	// ratings and history are by user, newest first.
	ratings  map[string][]domain.Rating
	history  map[string][]domain.Decision
	examples map[string][]domain.Example
	items    map[string]*Item
	shared   []domain.SharedTaste
	alerts   int
}

func newTeam(t testing.TB) *team {
	return &team{
		Team:     Team{Tallies: domain.Tallies{}},
		t:        t,
		now:      time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC),
		encoder:  meaning.StandIn{},
		readers:  map[string]*Reader{},
		ratings:  map[string][]domain.Rating{},
		history:  map[string][]domain.Decision{},
		examples: map[string][]domain.Example{},
		items:    map[string]*Item{},
	}
}

// alert makes an alert that arrives a day after the one before, when any mood has passed.
func (tm *team) alert(title string) domain.Alert {
	tm.alerts++
	tm.now = tm.now.AddDate(0, 0, 1)
	return domain.Alert{ID: domain.AlertID(tm.now, tm.alerts, ""), Source: "news", Title: title}
}

func (tm *team) reader(user string) *Reader {
	if tm.readers[user] == nil {
		tm.readers[user] = &Reader{ID: user, Settings: domain.DefaultSettings()}
	}
	return tm.readers[user]
}

func (tm *team) encoded(items ...*Item) []*Item {
	for _, item := range items {
		vectors, _ := tm.encoder.Encode(tm.t.Context(), []string{item.Text()})
		item.SetVector(vectors[0])
	}
	return items
}

func (tm *team) scorer(alert domain.Alert) *Scorer {
	item := tm.encoded(Parse(alert))[0]
	tm.Features = tally.FeaturesOf(tm.Tallies, item.TallyNames())
	return item.Weigh(tm.Team)
}

// decide leaves no trace.
func (tm *team) decide(user string, alert domain.Alert) Outcome {
	tm.t.Helper()
	s := tm.scorer(alert)
	out, err := s.Decide(s.Read(), *tm.reader(user), tm.now)
	if err != nil {
		tm.t.Fatal(err)
	}
	return out
}

// receive puts an alert in a user's history, unless it is there.
func (tm *team) receive(user string, alert domain.Alert) domain.Decision {
	if i := slices.IndexFunc(tm.history[user], func(d domain.Decision) bool { return d.Alert == alert.ID }); i >= 0 {
		return tm.history[user][i]
	}
	out := tm.decide(user, alert)
	d := domain.Decision{Alert: alert.ID, Verdict: out.Verdict, Reason: out.Reason, Assessment: &out.Assessment}
	tm.history[user] = slices.Insert(tm.history[user], 0, d)
	tm.items[alert.ID] = tm.encoded(Parse(alert))[0]
	return d
}

// vote has a user receive an alert, and returns their thumb on it, with any earlier rating.
func (tm *team) vote(user string, alert domain.Alert, thumb domain.Thumb) Vote {
	v := Vote{
		User:     user,
		Thumb:    thumb,
		At:       tm.now,
		Alert:    alert,
		Topics:   tm.reader(user).Topics,
		Reading:  new(tm.scorer(alert).Read()),
		Decision: new(tm.receive(user, alert)),
	}
	if i := slices.IndexFunc(tm.ratings[user], func(r domain.Rating) bool { return r.Alert.ID == alert.ID }); i >= 0 {
		v.Previous = &tm.ratings[user][i]
	}
	return v
}

// record stores a rating, adding its change as the table would.
func (tm *team) record(v Vote) domain.Rating {
	r := v.Rating(tm.Tallies)
	addTo(tm.Tallies, tally.Change(v.Previous, r))
	if v.Previous != nil {
		*v.Previous = r
	} else {
		tm.ratings[v.User] = slices.Insert(tm.ratings[v.User], 0, r)
	}
	return r
}

func addTo(tallies, change domain.Tallies) {
	for name, counters := range change {
		if tallies[name] == nil {
			tallies[name] = domain.Tally{}
		}
		for counter, n := range counters {
			tallies[name][counter] += n
			if tallies[name][counter] == 0 {
				delete(tallies[name], counter)
			}
		}
		if len(tallies[name]) == 0 {
			delete(tallies, name)
		}
	}
}

func (tm *team) latest(user string) []domain.Rating {
	return tm.ratings[user][:min(len(tm.ratings[user]), UserWindow)]
}

func (tm *team) userData(user string) *UserData {
	data := &UserData{
		Reader:       *tm.reader(user),
		Team:         tm.Team,
		Count:        tm.OwnCount(user),
		Ratings:      tm.latest(user),
		Items:        tm.items,
		Examples:     tm.encoded(ParseExamples(SampleExamples(tm.examples[user]))...),
		ExampleCount: len(tm.examples[user]),
		Statements:   tm.encoded(Statements(tm.reader(user).Settings.Interests)...),
		SharedTastes: tm.shared,
		Questions:    3,
	}
	data.Stream, _ = SampleStream(tm.history[user])
	return data
}

func (tm *team) train(user string) {
	tm.t.Helper()
	var err error
	if TeamDue(tm.Model, tm.totals()) {
		var all []domain.Rating
		for member := range tm.ratings {
			all = append(all, tm.latest(member)...)
		}
		if tm.Model, err = FitTeam(all, tm.totals(), tm.now); err != nil {
			tm.t.Fatal(err)
		}
	}
	fitted, err := FitUser(tm.userData(user), tm.now)
	if err != nil {
		tm.t.Fatal(err)
	}
	tm.reader(user).Model = fitted.Model
	tm.reader(user).Trend = fitted.Fit.Trend
	tm.shared = slices.DeleteFunc(tm.shared, func(s domain.SharedTaste) bool { return s.User == user })
	if fitted.Shared != nil {
		tm.shared = append(tm.shared, *fitted.Shared)
	}
}

func (tm *team) rate(user string, alert domain.Alert, thumb domain.Thumb) {
	tm.record(tm.vote(user, alert, thumb))
	tm.train(user)
}

// teach has a user like n alerts about databases and dislike n about football.
func (tm *team) teach(user string, n int) {
	for i := range n {
		tm.rate(user, tm.alert(fmt.Sprint("postgres index ", i)), domain.Up)
		tm.rate(user, tm.alert(fmt.Sprint("football derby ", i)), domain.Down)
	}
}

// themes are the words of what a stream is about.
var themes = [][]string{
	{"postgres", "index", "vacuum", "replica", "query", "planner", "btree"},
	{"football", "derby", "striker", "referee", "stadium", "coach", "league"},
	{"recipe", "oven", "pastry", "butter", "sauce", "garlic", "dough"},
	{"election", "ballot", "senate", "campaign", "poll", "mayor", "vote"},
}

const (
	databases = iota
	football
	cooking
)

// about makes an alert of three words of a theme, which vary from one alert to the next.
func (tm *team) about(theme int) domain.Alert {
	words, n := themes[theme], tm.alerts
	return tm.alert(fmt.Sprint(words[n%7], " ", words[(n+1+n/7%3)%7], " ", words[(n+4+n/21%3)%7]))
}

// backlog gives Ada n alerts of each theme, and returns them by theme.
func (tm *team) backlog(n int) [][]domain.Alert {
	const user = "ada"
	alerts := make([][]domain.Alert, len(themes))
	for range n {
		for theme := range themes {
			alert := tm.about(theme)
			out := Unweighed()
			d := domain.Decision{Alert: alert.ID, Verdict: domain.Backlog, Assessment: &out.Assessment}
			tm.history[user] = slices.Insert(tm.history[user], 0, d)
			tm.items[alert.ID] = tm.encoded(Parse(alert))[0]
			alerts[theme] = append(alerts[theme], alert)
		}
	}
	return alerts
}

// under returns how many of 20 new alerts of a theme score under Ada's threshold.
func (tm *team) under(theme int) int {
	n := 0
	for range 20 {
		if a := tm.decide("ada", tm.about(theme)).Assessment; a.Score < a.Threshold {
			n++
		}
	}
	return n
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(got >= want-tolerance && got <= want+tolerance) {
		t.Errorf("%s = %.6g, want %.6g", what, got, want)
	}
}
