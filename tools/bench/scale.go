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

	"feedme/shared/domain"
	"feedme/shared/source/opml"
)

func history(ctx context.Context) error {
	const users, alerts = 20, 50000
	return withServer(ctx, users, func(s *server) error {
		in, err := s.inbox(ctx)
		middle := time.Now()
		for from := 0; from < alerts && err == nil; from += domain.MaxPushAlerts {
			if err = cmp.Or(in.push(ctx, entries(newPath, from, domain.MaxPushAlerts)...), s.idle(ctx)); from == alerts/2 {
				middle = time.Now()
			}
		}
		file, statErr := os.Stat(filepath.Join(s.data, "table.db"))
		if err = cmp.Or(err, statErr); err != nil {
			return err
		}
		fmt.Printf("A history page of 50, with %d decisions stored (%d users, %d MB on disk)\n", users*alerts, users, file.Size()/1e6)
		for _, page := range [][2]string{
			{"the latest", ""},
			{"from the middle", "cursor=" + domain.FirstAlertID(middle)},
			{"a filter that nothing matches", "verdict=duplicate"},
			{"a search that nothing matches", "q=xyzzy"},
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
	return withServer(ctx, users, func(s *server) error {
		start := time.Now()
		for i, user := range s.users {
			feeds := make([]opml.Feed, domain.MaxSubscriptions)
			for n := range feeds {
				feeds[n].URL = w.feedURL(i*len(feeds) + n)
			}
			var file bytes.Buffer
			if err := opml.Write(&file, "Bench", feeds); err != nil {
				return err
			}
			if _, err := user.Raw(ctx, http.MethodPost, "/v1/opml", file.Bytes()); err != nil {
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
