package main

import (
	"context"
	"fmt"
	"log"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/wire"
)

// readerSize is what a user's feed reader has when it is connected, and how many entries it then gains.
type readerSize struct{ feeds, unread, starred, gained int }

// readerOwner stands for the test that a stand-in reader expects to belong to.
type readerOwner struct{ stop func() }

func (o *readerOwner) Cleanup(stop func())               { o.stop = stop }
func (o *readerOwner) Errorf(format string, args ...any) { log.Printf(format, args...) }

// timeReader connects the second user to a stand-in for Miniflux, and times the taking of its entries.
func (s *server) timeReader(ctx context.Context, z readerSize) error {
	var owner readerOwner
	reader := greadertest.New(&owner, domain.Miniflux, time.Now)
	defer owner.stop()
	streams := make([]string, z.feeds)
	for i := range streams {
		streams[i] = reader.AddFeed(fmt.Sprint("Feed ", i), fmt.Sprint("Folder ", i%10))
	}
	add := func(path string, n int, starred bool) {
		for i, a := range entries(path, 0, n) {
			entry := greadertest.Entry{Title: a.Title, Content: a.Summary, URL: a.URL, Author: a.Author, Read: starred, Starred: starred}
			reader.Add(streams[i%len(streams)], entry)
		}
	}
	add("/reader/starred/", z.starred, true)
	add("/reader/unread/", z.unread, false)

	fmt.Printf("  A feed reader with %d feeds, %d unread entries and %d stars\n", z.feeds, z.unread, z.starred)
	user := s.users[1]
	err := s.timeWrite(ctx, "connect it", func() error {
		_, err := user.ConnectReader(ctx, wire.NewReader{URL: reader.URL, Username: greadertest.Username, Password: greadertest.Password})
		return err
	})
	if err != nil {
		return err
	}
	poll := func(wantNew int) error {
		polled, err := user.RefreshReader(ctx)
		if err == nil && polled.New != wantNew {
			return fmt.Errorf("%d entries were new, not %d", polled.New, wantNew)
		}
		return err
	}
	add("/reader/gained-later/", z.gained, false)
	if err := s.timeWrite(ctx, fmt.Sprintf("take %d new entries", z.gained), func() error { return poll(z.gained) }); err != nil {
		return err
	}
	return s.timeWrite(ctx, "poll it, with nothing new", func() error { return poll(0) })
}
