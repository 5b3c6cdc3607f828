package ingest_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// Bursts, outages, pauses and changes of settings come in any order, and in the end each alert has come once.
func TestNoSequenceOfEventsLosesOrRepeatsAnAlert(t *testing.T) {
	for seed := range uint64(9) {
		kind := []domain.DestinationKind{domain.Slack, domain.Webhook, domain.Teams}[seed%3]
		t.Run(fmt.Sprint(kind, seed), func(t *testing.T) {
			r, chance := hosttest.NewReader(t, kind), rand.New(rand.NewPCG(seed, 0))
			soon := func(from, to int) string {
				return r.App.Now().Add(time.Duration(from+chance.IntN(to-from)) * time.Minute).Format(domain.ClockLayout)
			}
			resume := func() { r.Do(http.MethodPost, r.Outlet.Path("/resume"), nil) }
			mend := func() { r.Outlet.Reply(http.StatusOK, "ok") }
			events := []func(){
				mend, mend, resume,
				func() { r.Push(1) },
				func() { r.Push(1 + chance.IntN(15)) },
				func() { r.App.Advance(time.Duration(chance.IntN(20)) * time.Second) },
				func() { r.App.Advance(time.Duration(chance.IntN(20)) * time.Minute) },
				func() { r.App.SetClock(r.App.Now().Add(time.Duration(chance.IntN(12)) * time.Hour)) },
				func() { r.Outlet.Reply([]int{500, 429, 410}[chance.IntN(3)], "") },
				func() { r.Set(wire.SettingsChange{Digest: &domain.Digest{At: soon(-30, 60)}}) },
				func() {
					r.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: soon(-30, 10), Until: soon(10, 60)}})
				},
				func() {
					dailyCap := chance.IntN(4)
					calm := kind != domain.Webhook || chance.IntN(2) == 0
					if !calm {
						dailyCap = 0 // a cap would be refused
					}
					r.Outlet.Change(wire.DestinationChange{DailyCap: &dailyCap, Calm: &calm})
				},
				func() {
					timing := []domain.Timing{domain.Instant, domain.Instant, domain.Daily, domain.Weekly}[chance.IntN(4)]
					hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Timing: &timing})
				},
			}
			for range 60 {
				events[chance.IntN(len(events))]()
			}
			if mend(); r.Outlet.State() == wire.StatePaused {
				resume()
			}
			r.Doze(9*24*time.Hour, 7*time.Hour)
			r.Outlet.ExpectOnce(r.Pushed)
		})
	}
}
