package train_test

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/store"
	"feedme/shared/store/queue"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// ratable is an alert in one user's history.
type ratable struct {
	user    string
	alert   string
	author  string
	private bool
}

// thumbModel is all that ratings mean: the last thumb that was accepted stands, and an open is a
// thumbs-up unless there has been one.
type thumbModel struct {
	thumbs map[ratable]domain.Thumb
	opened map[ratable]bool
}

func (m thumbModel) standing(r ratable) domain.Thumb {
	if thumb, given := m.thumbs[r]; given || !m.opened[r] {
		return thumb
	}
	return domain.Up
}

// counts is what a user is to see for an author, or with none in all. The team's leave private feeds out.
func (m thumbModel) counts(all []ratable, user, author string) (counts wire.Counts) {
	add := func(count *wire.Count, thumb domain.Thumb) {
		count.Up += int64(max(thumb, 0))
		count.Down += int64(max(-thumb, 0))
	}
	for _, r := range all {
		if author != "" && r.author != author {
			continue
		}
		if r.user == user {
			add(&counts.User, m.standing(r))
		}
		if !r.private {
			add(&counts.Team, m.standing(r))
		}
	}
	return counts
}

// crowdedTable refuses transactions while it is crowded, which sends ratings to the train queue.
type crowdedTable struct {
	table.Table
	crowded bool
}

func (t *crowdedTable) Transact(ctx context.Context, writes ...table.Write) error {
	if t.crowded {
		return table.ErrContended
	}
	return t.Table.Transact(ctx, writes...)
}

// ratingTeam makes a team of two with a shared inbox, in which the first also has a private feed.
func ratingTeam(a *hosttest.App, feed string) (users map[string]domain.User, all []ratable) {
	team := hosttest.Call[wire.Team](a.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "Raters"}).ID
	ada, bob := a.NewUser(wire.NewUser{Name: "Ada", Team: team}), a.NewUser(wire.NewUser{Name: "Bob", Team: team})
	ada.Subscribe(wire.NewSubscription{URL: feed, Private: true})
	ada.Inbox("builds", bob).Push(wire.PushedAlert{Title: "Build failed", Author: "kim"}, wire.PushedAlert{Title: "Build passed", Author: "lee"})
	users = map[string]domain.User{}
	for _, user := range []hosttest.User{ada, bob} {
		record, err := a.Store.User(a.T.Context(), team, user.ID)
		a.Must(err)
		users[user.Name] = record
		for _, item := range user.History() {
			all = append(all, ratable{user.Name, item.ID, item.Author, item.Private})
		}
	}
	slices.SortStableFunc(all, func(a, b ratable) int {
		return slices.Compare([]string{a.user, a.author, fmt.Sprint(a.private)}, []string{b.user, b.author, fmt.Sprint(b.private)})
	})
	return users, all
}

func TestRatingsAgreeWithASimpleModel(t *testing.T) {
	crowd := &crowdedTable{}
	a := hosttest.New(t, func(c *host.Config) { crowd.Table, c.Table, c.Log = c.Table, crowd, slog.New(slog.DiscardHandler) })
	feed := a.Receiver()
	feed.Reply(http.StatusOK, `<rss version="2.0"><channel><item><title>Build of the secret plan</title><author>kim</author></item></channel></rss>`)
	ctx := t.Context()

	rapid.Check(t, func(t *rapid.T) {
		must := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		users, all := ratingTeam(a, feed.URL)
		model := thumbModel{map[ratable]domain.Thumb{}, map[ratable]bool{}}
		var queued [][]byte
		for range rapid.IntRange(1, 12).Draw(t, "requests") {
			// The clock may stand still, so that requests come within one tick.
			a.SetClock(a.Now().Add(time.Duration(rapid.IntRange(0, 1).Draw(t, "seconds")) * time.Second))
			r := all[rapid.IntRange(0, len(all)-1).Draw(t, "alert")]
			crowd.crowded = rapid.IntRange(0, 4).Draw(t, "crowded") == 4
			if rapid.IntRange(0, 3).Draw(t, "open") == 3 {
				model.opened[r] = true
				must(a.Service.Ratings.Open(ctx, users[r.user], r.alert))
			} else {
				rating := wire.NewRating{Rating: rapid.SampledFrom([]domain.Thumb{domain.Up, domain.Down, domain.Withdrawn}).Draw(t, "thumb")}
				rating.Feedback.Values = rapid.MapOfN(rapid.Just(domain.Likes), rapid.Float64Range(1, 5), 0, 1).Draw(t, "feedback")
				model.thumbs[r] = rating.Rating
				_, err := a.Service.Ratings.Rate(ctx, users[r.user], r.alert, rating)
				must(err)
			}
			for message, ok := a.Queues.Take(queue.Train); ok; message, ok = a.Queues.Take(queue.Train) {
				if a.Queues.Done(message); crowd.crowded {
					queued = append(queued, message.Body)
				}
			}
			if crowd.crowded = false; len(queued) > 0 && rapid.Bool().Draw(t, "train early") {
				must(a.Pipeline.Handle(ctx, queue.Train, queued[rapid.IntRange(0, len(queued)-1).Draw(t, "message")]))
			}
		}
		for _, body := range rapid.Permutation(queued).Draw(t, "order") {
			must(a.Pipeline.Handle(ctx, queue.Train, body))
		}

		for _, r := range all {
			item, err := a.Service.History.Alert(ctx, users[r.user], r.alert)
			if must(err); item.Rating != model.standing(r) {
				t.Fatalf("%+v has the rating %d, want %d", r, item.Rating, model.standing(r))
			}
			for feature, author := range map[string]string{"": "", "word:build": "", "author:" + r.author: r.author} {
				got, err := a.Service.Learning.Counts(ctx, users[r.user], feature)
				if must(err); got != model.counts(all, r.user, author) {
					t.Fatalf("%s sees %+v for %q, want %+v", r.user, got, feature, model.counts(all, r.user, author))
				}
			}
		}
		expectUndoneExactly(t, a, users)
	})
	if report, err := backup.Check(ctx, a.Service.Operator); err != nil || len(report.Differences) > 0 {
		t.Errorf("check: %+v, %v", report, err)
	}
}

// expectUndoneExactly withdraws every rating, after which each counter must be zero, weights included.
func expectUndoneExactly(t *rapid.T, a *hosttest.App, users map[string]domain.User) {
	ctx, records := a.T.Context(), a.Store
	var names []string
	for _, user := range users {
		ratings, err := records.Ratings(ctx, user.Team, user.ID, store.Span{})
		a.Must(err)
		for _, r := range ratings {
			names = append(names, filter.Parse(r.Alert).TallyNames(user.ID)...)
			_, err := a.Service.Ratings.Rate(ctx, user, r.Alert.ID, wire.NewRating{Rating: domain.Withdrawn})
			a.Must(err)
		}
	}
	tallies, err := records.Tallies(ctx, users["Ada"].Team, table.Strong, names)
	a.Must(err)
	for name, tally := range tallies {
		if maps.DeleteFunc(tally, func(_ string, n int64) bool { return n == 0 }); len(tally) > 0 {
			t.Fatalf("with no ratings, %s is %v", name, tally)
		}
	}
}
