package outbox_test

import (
	"encoding/json"
	"flag"
	"net/http"
	"os"
	"slices"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify"
	"feedme/shared/study/eval"
	"feedme/shared/wire"
)

var (
	ratingLog   = flag.String("log", "", "one user's rating log, for BenchmarkTheBestOfADay")
	modelFolder = flag.String("meaning", "", "the sentence model's folder; without it, alerts are judged by their words")
)

const (
	alertsADay = 300
	taught     = 30
	dailyCap   = 10
)

// BenchmarkTheBestOfADay replays a rating log through the whole product at 300 alerts a day. The user rates 30 of
// the first day's on the Teach page, and nothing after. It reports how many alerts a day then interrupt under
// a daily cap of ten, how many of them are liked, and how many of each day's first ten are.
func BenchmarkTheBestOfADay(b *testing.B) {
	if *ratingLog == "" {
		b.Skip("give a rating log with -log")
	}
	var encoder meaning.Encoder
	if *modelFolder != "" {
		model, err := meaning.Open(*modelFolder)
		if err != nil {
			b.Fatal(err)
		}
		encoder = model
	}
	for name, atOnce := range map[string]int{"all through the day": 1, "in one burst": alertsADay} {
		b.Run(name, func(b *testing.B) {
			replayDays(b, hosttest.New(b, func(c *host.Config) { c.Meaning = encoder }), atOnce)
		})
	}
}

func replayDays(b *testing.B, a *hosttest.App, atOnce int) {
	file, err := os.Open(*ratingLog)
	a.Must(err)
	defer file.Close()
	entries, err := eval.ReadLog(file)
	a.Must(err)

	user := a.User("ada")
	inbox := user.Inbox("papers")
	outlet := hosttest.AddOutlet(user, domain.Webhook)
	outlet.Change(wire.DestinationChange{Calm: new(true), DailyCap: new(dailyCap)})
	thumbs := map[string]domain.Thumb{} // by link
	var firstCome, beforeTeaching int
	days := len(entries) / alertsADay
	for day := range days {
		today := entries[day*alertsADay:][:alertsADay]
		a.Advance(hosttest.Start.Add(12*time.Hour).AddDate(0, 0, day).Sub(a.Now()))
		for group := range slices.Chunk(today, atOnce) {
			var alerts []wire.PushedAlert
			for _, entry := range group {
				link := "https://example.org/" + domain.HashID(20, entry.Alert.ID)
				thumbs[link] = entry.Rating
				alerts = append(alerts, wire.PushedAlert{Title: entry.Alert.Title, Summary: entry.Alert.Summary, URL: link})
			}
			inbox.Push(alerts...)
			a.Advance(time.Duration(atOnce) * 23 * time.Hour / alertsADay)
		}
		if day == 0 {
			for range taught {
				next := hosttest.Call[wire.Page[domain.Item]](user.Caller, http.MethodGet, "/v1/teach?limit=1", nil).Items[0]
				user.Rate(next.ID, thumbs[next.URL])
				a.Advance(5 * time.Second)
			}
			beforeTeaching = len(outlet.Accepted())
			continue
		}
		for _, entry := range today[:dailyCap] {
			if entry.Rating == domain.Up {
				firstCome++
			}
		}
	}

	var sent, liked int
	for _, request := range outlet.Accepted()[beforeTeaching:] {
		for _, link := range interruptingLinks(a, request) {
			sent++
			if thumbs[link] == domain.Up {
				liked++
			}
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(sent)/float64(days-1), "sent/day")
	b.ReportMetric(float64(liked)/float64(days-1), "liked/day")
	b.ReportMetric(float64(firstCome)/float64(days-1), "liked-first-come/day")
}

// interruptingLinks returns the links of the alerts that a message shows, unless it is a digest.
func interruptingLinks(a *hosttest.App, request hosttest.Request) (links []string) {
	var event struct {
		Type string
		Data struct {
			URL    string
			Alerts []struct{ URL string }
		}
	}
	a.Must(json.Unmarshal([]byte(request.Body), &event))
	switch event.Type {
	case notify.TypeDelivered:
		return []string{event.Data.URL}
	case notify.TypeRolledUp:
		for _, alert := range event.Data.Alerts {
			links = append(links, alert.URL)
		}
	}
	return links
}
