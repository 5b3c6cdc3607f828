package outbox_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// The larger digest has more alerts than a fit scores, and the wanted ones are its oldest but ten.
func TestADigestRanksByWhatTheFilterHasLearnedMeanwhile(t *testing.T) {
	for _, noise := range []int{20, 400} {
		t.Run(fmt.Sprint(noise), func(t *testing.T) {
			r := hosttest.NewReader(t, domain.Slack)
			hosttest.ChangeFollowing(r.User, r.News, wire.SubscriptionChange{Mode: new(domain.Auto), Timing: new(domain.Daily)})
			push := func(subject string, n int) {
				for i := range n {
					r.News.Do(http.MethodPost, "/v1/inboxes/"+r.News.ID+"/alerts", wire.PushedAlert{Title: fmt.Sprint(subject, " ", i)})
					r.App.SetClock(r.App.Now().Add(time.Millisecond))
				}
				r.App.Drain()
			}
			push("Celebrity gossip column", 10)
			push("Postgres vacuum tuning", 3)
			push("Football transfer rumour", noise)

			var library []domain.Example
			for i := range 30 {
				library = append(library, domain.Example{ID: fmt.Sprint(i), Title: fmt.Sprint("Postgres vacuum paper ", i)})
			}
			user, err := r.App.Store.User(t.Context(), r.Team, r.ID)
			r.App.Must(err)
			r.App.Must(r.App.Store.SaveExamples(t.Context(), user, library))
			refit := domain.Refit{Team: r.Team, User: r.ID, Full: true}
			r.App.Must(r.App.Pipeline.Jobs.Submit(t.Context(), domain.Job{Refit: &refit}))

			r.Until("2026-03-03T09:00:00Z")
			digest := r.Outlet.Messages(1)[0].Body
			hosttest.ExpectSaid(t, digest, "tuning 0", "tuning 1", "tuning 2")
			if gossip := strings.Index(digest, "gossip"); gossip >= 0 && gossip < strings.Index(digest, "tuning") {
				t.Errorf("got %s", digest)
			}
		})
	}
}
