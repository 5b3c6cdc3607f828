package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// size is how much one user has set up.
type size struct {
	name                                 string
	users, feeds, rules, items, examples int
	reader                               readerSize
	// voters press one button at once, and a check-in draws on those of sinceCheckIn alerts that were held.
	voters, sinceCheckIn int
}

var sizes = []size{
	{
		name: "small", users: 2, feeds: 10, rules: 3, items: 10, examples: 10,
		reader: readerSize{feeds: 10, unread: 100, starred: 20, gained: 10}, voters: 5, sinceCheckIn: 50,
	},
	{
		// The server's own first user takes one of the team's places.
		name: "large", users: domain.MaxUsers - 1, feeds: domain.MaxSubscriptions - 100, rules: domain.MaxRules,
		items: domain.MaxListItems, examples: 5000,
		reader: readerSize{feeds: 1000, unread: 20_000, starred: 1000, gained: 500}, voters: 500, sinceCheckIn: 1000,
	},
}

// features times what a user does, through the API, the pages and the command line.
func features(ctx context.Context) error {
	for _, z := range sizes {
		fmt.Printf("Features, %s: %d users; one has %d feeds, %d rules, a list of %d, %d examples and %d ratings\n",
			z.name, z.users, z.feeds, z.rules, z.items, z.examples, ratingsToTrain)
		w := newWorld(func(n int) string { return rss(n, entries("/older/", n*entriesPerFeed, entriesPerFeed)) })
		err := withServer(ctx, setup{users: z.users}, func(s *server) error {
			if err := s.setUp(ctx, w, z); err != nil {
				return err
			}
			if err := s.timeInterfaces(ctx); err != nil {
				return err
			}
			if err := s.timeReader(ctx, z.reader); err != nil {
				return err
			}
			if err := s.timePresses(ctx, z.voters); err != nil {
				return err
			}
			if err := s.timeCheckIn(ctx, z.sinceCheckIn); err != nil {
				return err
			}
			fmt.Printf("  %s\n", s.usage().memory())
			return nil
		})
		w.Close()
		if err != nil {
			return err
		}
	}
	return nil
}

// setUp gives the first user all that a size says, and times the larger steps.
func (s *server) setUp(ctx context.Context, w *world, z size) error {
	user := s.users[0]
	if err := s.timeWrite(ctx, "import the feeds", func() error { return importFeeds(ctx, user, w, 0, z.feeds) }); err != nil {
		return err
	}
	if *realFeeds != "" {
		if err := s.timeWrite(ctx, "subscribe to the real feeds", func() error { return s.followReal(ctx) }); err != nil {
			return err
		}
	}
	if _, err := s.train(ctx, w, 1); err != nil {
		return err
	}
	var examples strings.Builder
	for _, example := range entries("/example/", 0, z.examples) {
		fmt.Fprintf(&examples, "TY  - JOUR\nTI  - %s\nAB  - %s\nER  - \n", example.Title, example.Summary)
	}
	err := s.timeWrite(ctx, "add the examples", func() error {
		_, err := user.AddExamples(ctx, []byte(examples.String()))
		return err
	})
	if err != nil {
		return err
	}
	err = s.timeWrite(ctx, "save the list", func() error {
		_, err := user.PutList(ctx, "stack", vocabulary()[len(vocabulary())-z.items:])
		return err
	})
	if err != nil {
		return err
	}
	return s.timeWrite(ctx, "save the rules", func() error {
		for i := range z.rules {
			when := fmt.Sprintf(`has(title, "word%d") || has(summary, "word%[1]d")`, i)
			if _, err := user.CreateRule(ctx, wire.RuleChange{When: &when, Action: new(domain.Hold)}); err != nil {
				return err
			}
		}
		return nil
	})
}

// timeWrite prints how long a change takes to be answered, and how long the work that follows it takes.
func (s *server) timeWrite(ctx context.Context, what string, change func() error) error {
	start := time.Now()
	if err := change(); err != nil {
		return fmt.Errorf("%s: %w", what, err)
	}
	answered := time.Since(start)
	if err := s.idle(ctx); err != nil {
		return err
	}
	fmt.Printf("  %-28s answered in %.3f s, all done in %.2f s\n", what+":", answered.Seconds(), time.Since(start).Seconds())
	return nil
}

// followReal subscribes to each feed in the folder of real ones.
func (s *server) followReal(ctx context.Context) error {
	site := httptest.NewServer(http.FileServer(http.Dir(*realFeeds)))
	defer site.Close()
	files, err := os.ReadDir(*realFeeds)
	if err != nil {
		return err
	}
	for _, file := range files {
		if extension := filepath.Ext(file.Name()); extension == ".md" || file.Name() == "expected.json" {
			continue
		}
		if _, err := s.users[0].Subscribe(ctx, wire.NewSubscription{URL: site.URL + "/" + file.Name()}); err != nil {
			return fmt.Errorf("%s: %w", file.Name(), err)
		}
	}
	return nil
}
