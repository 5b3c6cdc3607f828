package filter

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
)

// busyTeam has ten members with a hundred ratings each, and an alert with all the features that fit.
func busyTeam(b *testing.B) (*team, domain.Alert) {
	tm, chance := newTeam(b), rand.New(rand.NewPCG(1, 2))
	prose := func(n int) string {
		words := make([]string, n)
		for i := range words {
			k := chance.IntN(26 * 26)
			words[i] = fmt.Sprintf("%c%clating", 'a'+k/26, 'a'+k%26)
		}
		return strings.Join(words, " ")
	}
	alert := func() domain.Alert {
		a := tm.alert(prose(10))
		a.Summary, a.URL, a.Authors = prose(150), "https://example.org/"+a.ID, []string{prose(1)}
		return a
	}
	for i := range 1000 {
		tm.record(tm.vote(fmt.Sprint("user", i%10), alert(), domain.Thumb(1-2*chance.IntN(2))))
	}
	for range StreamSize {
		tm.receive("user0", alert())
	}
	tm.train("user0")
	return tm, alert()
}

// BenchmarkTeam times one alert for all the members of a team, who each have a taste and follow the others'.
func BenchmarkTeam(b *testing.B) {
	for _, members := range []int{12, 50, 200} {
		b.Run(fmt.Sprint(members, " members"), func(b *testing.B) {
			tm := newTeam(b)
			for member := range members {
				user := fmt.Sprint("user", member)
				for i := range 60 {
					thumb := domain.Down
					if (i+member)%len(themes) == 0 {
						thumb = domain.Up
					}
					tm.record(tm.vote(user, tm.about(i%len(themes)), thumb))
				}
				tm.train(user)
			}
			alert := tm.about(cooking)
			for b.Loop() {
				scorer := tm.scorer(alert)
				reading := scorer.Read()
				for _, reader := range tm.readers {
					if _, err := scorer.Decide(reading, *reader, tm.now); err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

func BenchmarkDecide(b *testing.B) {
	tm, alert := busyTeam(b)
	item, scorer, reader := Parse(alert), tm.scorer(alert), *tm.reader("user0")
	reading := scorer.Read()
	run := func(name string, work func()) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				work()
			}
		})
	}
	run("parse an alert", func() { Parse(alert) })
	run("weigh an alert", func() { item.Weigh(scorer.team).Read() })
	run("decide for a reader", func() {
		if _, err := scorer.Decide(reading, reader, tm.now); err != nil {
			b.Fatal(err)
		}
	})
	run("fit a user", func() { tm.train("user0") })
	thumb := tm.vote("user0", alert, domain.Up)
	run("rate", func() { tally.Change(nil, thumb.Rating(tm.Tallies)) })
}
