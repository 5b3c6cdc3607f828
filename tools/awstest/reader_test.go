//go:build aws

package awstest

import (
	"encoding/json"
	"net/http"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/pipeline/reader"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/store/queue"
	"feedme/shared/wire"
)

// feedReader has two entries held and so marked read. The user stars one there, and likes the other here.
func feedReader(s *stack) {
	made := s.user("subscriber")
	app := &hosttest.App{T: s.T, URL: s.url} // which is enough for the helpers that only call the API
	user := hosttest.User{Caller: app.With(made.Token), User: made}
	user.Rule(`title contains "noise"`, domain.Hold)
	miniflux := greadertest.New(s.T, domain.Miniflux, time.Now)
	feed := miniflux.AddFeed("News", "World")
	login := wire.NewReader{URL: miniflux.URL, Username: greadertest.Username, Password: greadertest.Password}
	user.Do(http.MethodPut, "/v1/reader", login)
	s.drain()
	poll := func() {
		job, err := json.Marshal(reader.PollJob(domain.DefaultTeam, user.ID))
		must(s.T, err)
		must(s.T, s.queues.Send(s.Context(), queue.Poll, queue.Message{Body: job}))
		s.drain()
	}

	starred := miniflux.Add(feed, greadertest.Entry{Title: "Some noise"})
	liked := miniflux.Add(feed, greadertest.Entry{Title: "More noise"})
	poll()
	poll() // the poll after a decision marks its entry
	if !miniflux.Entry(starred).Read || !miniflux.Entry(liked).Read {
		s.Fatalf("held entries were not marked read; the history is %+v", user.History())
	}
	miniflux.SetStarred(starred, true)
	poll()
	for _, item := range user.History() {
		if item.Title == "More noise" {
			user.Rate(item.ID, domain.Up)
		}
	}
	s.drain()
	if likes := user.Counts("").User.Up; likes != 2 || miniflux.Entry(liked).Read {
		s.Errorf("there are %d likes, and the liked entry is %+v", likes, miniflux.Entry(liked))
	}
}
