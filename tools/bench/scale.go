package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/source/opml"
)

func history(ctx context.Context) error {
	const users, alerts = 20, 50000
	return withServer(ctx, setup{users: users, meaningOff: true}, func(s *server) error {
		in, err := s.inbox(ctx)
		if err != nil {
			return err
		}
		var middle time.Time
		for from := 0; from < alerts; from += domain.MaxPushAlerts {
			if err := cmp.Or(in.push(ctx, entries(newPath, from, domain.MaxPushAlerts)...), s.idle(ctx)); err != nil {
				return err
			}
			if from == alerts/2 {
				middle = time.Now()
			}
		}
		file, err := os.Stat(filepath.Join(s.data, "table.db"))
		if err != nil {
			return err
		}
		fmt.Printf("A history page of 50, with %d decisions stored (%d users, %d MB on disk)\n", users*alerts, users, file.Size()/1e6)
		for _, page := range [][2]string{
			{"the latest", ""},
			{"from the middle", "cursor=" + domain.FirstAlertID(middle)},
			{"a filter that nothing matches", "verdict=duplicate"},
			{"a search that nothing matches", "q=xyzzy"},
			{"a link that nothing matches", "q=https://example.com/nowhere"},
		} {
			_, took, err := paced(100, 10, func(i int) error {
				_, err := s.users[i%users].Raw(ctx, http.MethodGet, "/v1/alerts?"+page[1], nil)
				return err
			})
			if err != nil {
				return err
			}
			printSpread(page[0], took)
		}
		return nil
	})
}

func manyFeeds(ctx context.Context) error {
	const users = 5
	w := newWorld(func(n int) string { return rss(n, entries("/older/", n*entriesPerFeed, entriesPerFeed)) })
	defer w.Close()
	return withServer(ctx, setup{users: users}, func(s *server) error {
		start := time.Now()
		for i, user := range s.users {
			if err := importFeeds(ctx, user, w, i*domain.MaxSubscriptions, domain.MaxSubscriptions); err != nil {
				return err
			}
		}
		if err := s.idle(ctx); err != nil {
			return err
		}
		fmt.Printf("%d feeds of %d entries, imported at once: %d fetches in %.0f s, %s\n",
			users*domain.MaxSubscriptions, entriesPerFeed, w.fetches.Load(), time.Since(start).Seconds(), s.usage().memory())
		return nil
	})
}

// importFeeds has a user import n of the world's feeds.
func importFeeds(ctx context.Context, user client.Client, w *world, from, n int) error {
	feeds := make([]opml.Feed, n)
	for i := range feeds {
		feeds[i].URL = w.feedURL(from + i)
	}
	var file bytes.Buffer
	if err := opml.Write(&file, "Bench", feeds); err != nil {
		return err
	}
	_, err := user.ImportOPML(ctx, file.Bytes())
	return err
}
