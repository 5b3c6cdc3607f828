package eval

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/checkin"
	"feedme/shared/filter/meaning"
)

var (
	readerLogs  = flag.String("logs", "", "a pattern for rating logs of one user each, for BenchmarkCheckIns")
	modelFolder = flag.String("meaning", "", "the sentence model's folder; without it, alerts are judged by their words")
)

const (
	// Each habit lives simulatedLives times through simulatedDays, which is as long as check-ins are remembered.
	simulatedLives = 50
	simulatedDays  = 60
	// ratedShare is the share of the deliveries that a reader rates.
	ratedShare = 0.1
)

// A habit is how a reader deals with check-ins.
type habit struct {
	name string
	// reads is the share of the check-ins that they read, liking what they want. saysNone is the share of those
	// on which they also press "none of these".
	reads, saysNone float64
}

var habits = []habit{
	{"answers all", 1, 1},
	{"answers half", 0.5, 1},
	{"says none half the time", 1, 0.5},
	{"only likes", 1, 0},
	{"ignores them", 0, 0},
}

// BenchmarkCheckIns shows how soon and how truly check-ins measure the misses.
//
// Each log is replayed through the filter. The logs are too short for more, so a reader then lives through days that
// are drawn from the replay's second half. The filter learns nothing from these, so its true miss rate stays the same.
func BenchmarkCheckIns(b *testing.B) {
	paths, _ := filepath.Glob(*readerLogs) // a bad pattern matches nothing
	if len(paths) == 0 {
		b.Skip("give rating logs with -logs")
	}
	options := DefaultOptions()
	options.ClosedLoop = true
	options.RatedShare = ratedShare
	if *modelFolder != "" {
		model, err := meaning.Open(*modelFolder)
		if err != nil {
			b.Fatal(err)
		}
		options.Meaning = model
	}
	all := make([]lives, len(habits))
	for _, path := range paths {
		days := replayedDays(b, path, options)
		interests := narrowInterests(days)
		for i, h := range habits {
			var these lives
			for seed := range uint64(simulatedLives) {
				these = append(these, live(days, interests, h, seed))
			}
			fmt.Printf("%-24s %-24s %s\n", filepath.Base(path), h.name, these)
			all[i] = append(all[i], these...)
		}
	}
	for i, h := range habits {
		fmt.Printf("%-24s %-24s %s\n", "all", h.name, all[i])
	}
}

// replayedDays returns the days of the second half of a log, as the filter decided them.
func replayedDays(b *testing.B, path string, options Options) (days [][]Scored) {
	file, err := os.Open(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	log, err := ReadLog(file)
	if err != nil {
		b.Fatal(err)
	}
	scored, err := Replay(b.Context(), log, options)
	if err != nil {
		b.Fatal(err)
	}
	date := ""
	for _, s := range scored[len(scored)/2:] {
		if today := s.Time.Format(time.DateOnly); today != date {
			date = today
			days = append(days, nil)
		}
		days[len(days)-1] = append(days[len(days)-1], s)
	}
	return days
}

// A life is one reader's simulated days.
type life struct {
	habit
	random *rand.Rand
	// decisions, ratings and checkIns have the newest first.
	decisions []domain.Decision
	ratings   []domain.Rating
	checkIns  []domain.CheckIn
	answers   map[string]domain.Rating
	alerts    map[string]*Scored

	held, likes, heldLikes float64
	// measuredOn is the first day with a single figure, and foundOn the first on which the reader saw a check-in
	// with an alert of a new interest. Both are beyond the last day if there was none.
	measuredOn, foundOn int
	// first is the first single figure, and last the estimate of the last day. Either may be nil.
	first, last *filter.MissRate
	sample      checkin.Sample
}

func live(days [][]Scored, interests []string, h habit, seed uint64) *life {
	l := &life{
		habit: h, random: rand.New(rand.NewPCG(seed, 1)), measuredOn: simulatedDays + 1, foundOn: simulatedDays + 1,
		answers: map[string]domain.Rating{}, alerts: map[string]*Scored{},
	}
	interest := interests[l.random.IntN(len(interests))]
	askedOn := 0
	for day := 1; day <= simulatedDays; day++ {
		held := l.receive(days[l.random.IntN(len(days))], fmt.Sprint(seed, "/", day, "/"))
		if len(held) > 0 && day-askedOn >= checkin.Gap(l.checkIns, l.answers) {
			askedOn = day
			for _, alert := range l.answer(domain.CheckIn{Draws: checkin.Draw("reader", held, checkin.Size)}) {
				if slices.Contains(titleWords(l.alerts[alert]), interest) {
					l.foundOn = min(l.foundOn, day)
				}
			}
		}
		if l.first == nil || day == simulatedDays {
			l.measure(day)
		}
	}
	// Only the results are kept, or a run would hold every life's history.
	l.decisions, l.ratings, l.alerts, l.answers = nil, nil, nil, nil
	return l
}

func titleWords(s *Scored) []string { return strings.Fields(s.Alert.Title) }

// narrowInterests lists the words that the titles of 1% to 3% of the held alerts have.
func narrowInterests(days [][]Scored) []string {
	held := slices.DeleteFunc(slices.Concat(days...), func(s Scored) bool { return s.Delivered })
	counts := map[string]int{}
	var words []string
	for _, s := range held {
		for _, word := range titleWords(&s) {
			counts[word]++
			if counts[word] == 1 {
				words = append(words, word)
			}
		}
	}
	return slices.DeleteFunc(words, func(word string) bool {
		return 100*counts[word] < len(held) || 100*counts[word] > 3*len(held)
	})
}

// receive gives the reader a day's alerts under new ids, and returns those that were held.
func (l *life) receive(day []Scored, prefix string) (held []checkin.Held) {
	decisions := make([]domain.Decision, 0, len(day)+filter.StreamSize)
	for i := range day {
		s := &day[i]
		d := domain.Decision{Alert: prefix + strconv.Itoa(i), Verdict: domain.Deliver, Assessment: &s.Assessment}
		isUnderThreshold := s.Assessment.Chance < 1
		switch {
		case isUnderThreshold && l.random.Float64() < filter.SpotChecks:
			d.Reason.By = domain.BySpotCheck
		case isUnderThreshold:
			d.Verdict = domain.Hold
			l.alerts[d.Alert] = s
			held = append(held, checkin.Held{Alert: d.Alert, Source: s.Alert.Source, Score: s.Assessment.Score})
			l.held++
		}
		decisions = append(decisions, d)
		if s.Rating == domain.Up {
			l.likes++
		}
		if s.Rating == domain.Up && d.Verdict == domain.Hold {
			l.heldLikes++
		}
		wouldPress := s.Rating == domain.Up || l.saysNone > 0 || l.reads == 0
		if d.Verdict == domain.Deliver && wouldPress && l.random.Float64() < ratedShare {
			l.rate(domain.Rating{Alert: domain.Alert{ID: d.Alert}, Thumb: s.Rating, Assessment: d.Assessment, Sampled: true})
		}
	}
	slices.Reverse(decisions)
	l.decisions = append(decisions, l.decisions[:min(len(l.decisions), filter.StreamSize)]...)
	return held
}

func (l *life) rate(r domain.Rating) {
	l.ratings = slices.Insert(l.ratings[:min(len(l.ratings), filter.UserWindow-1)], 0, r)
}

// answer deals with a check-in, and returns the alerts that the reader saw.
func (l *life) answer(c domain.CheckIn) []string {
	l.checkIns = slices.Insert(l.checkIns, 0, c)
	if l.random.Float64() >= l.reads {
		return nil
	}
	saysNone := l.random.Float64() < l.saysNone
	for _, alert := range c.Shown() {
		if s := l.alerts[alert]; s.Rating == domain.Up || saysNone {
			l.answers[alert] = domain.Rating{Alert: domain.Alert{ID: alert}, Thumb: s.Rating, Assessment: &s.Assessment}
			l.rate(l.answers[alert])
		}
	}
	return c.Shown()
}

func (l *life) measure(day int) {
	stream := l.decisions[:min(len(l.decisions), filter.StreamSize)]
	l.sample = checkin.SampleOf(l.checkIns, l.answers)
	misses := filter.MeasureMisses(l.ratings, stream, l.sample)
	l.last = misses.Estimate
	if l.first == nil && misses.Measured() != nil {
		l.first = misses.Measured()
		l.measuredOn = day
	}
}

type lives []*life

// String compares the estimates with the truth.
func (all lives) String() string {
	var measuredOn, foundOn []int
	var trueShare, share, trueRate, firstError, lastError, covered average
	for _, l := range all {
		measuredOn = append(measuredOn, l.measuredOn)
		foundOn = append(foundOn, l.foundOn)
		rate := l.heldLikes / l.likes
		trueRate.add(rate)
		if liked := likedShare(l.sample); len(l.sample.Answers) > 0 {
			trueShare.add(l.heldLikes / l.held)
			share.add(liked)
		}
		if l.first != nil {
			firstError.add(l.first.Rate - rate)
		}
		if l.last != nil {
			lastError.add(l.last.Rate - rate)
			covered.count++
			if l.last.Low <= rate && rate <= l.last.High {
				covered.sum++
			}
		}
	}
	return fmt.Sprintf("misses %s; held alerts liked %s, by check-ins %s; a figure for %d%%, on day %s, off by %s; "+
		"in the end off by %s, in the range for %s; new interest seen on day %s",
		trueRate, trueShare, share, 100*firstError.count/len(all), medianDay(measuredOn), firstError,
		lastError, covered, medianDay(foundOn))
}

func likedShare(sample checkin.Sample) (share float64) {
	for _, answer := range sample.Answers {
		if answer.Liked {
			share += answer.Weight / float64(len(sample.Answers))
		}
	}
	return share
}

func medianDay(days []int) string {
	slices.Sort(days)
	if median := days[len(days)/2]; median <= simulatedDays {
		return fmt.Sprint(median)
	}
	return fmt.Sprint(">", simulatedDays)
}

type average struct {
	sum   float64
	count int
}

func (a *average) add(value float64) {
	a.sum += value
	a.count++
}

func (a average) String() string {
	if a.count == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", 100*a.sum/float64(a.count))
}
