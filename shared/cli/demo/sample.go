package demo

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

// kind is a sort of entry in the sample feed. In its texts, SERVICE and # are filled in.
type kind struct {
	author, tag, title, summary string
	// wanted is the scripted reader's taste. FeedMe learns of it only through thumbs.
	wanted bool
}

var kinds = []kind{
	{
		author: "Security Team", tag: "security", wanted: true,
		title:   "Patch SERVICE now: token leak in version 2.#",
		summary: "A crafted request makes SERVICE log session tokens. Upgrade and rotate keys.",
	},
	{
		author: "Build Bot", tag: "ci", wanted: false,
		title:   "Nightly build 41# of SERVICE passed",
		summary: "All tests of SERVICE passed on the main branch. Nothing needs doing.",
	},
	{
		author: "On-call", tag: "incident", wanted: true,
		title:   "Postmortem: SERVICE was down for # minutes",
		summary: "A failover left SERVICE without its database. Here are the causes and the fixes.",
	},
	{
		author: "Marketing", tag: "events", wanted: false,
		title:   "Webinar #: ten tips to get more from SERVICE",
		summary: "Seats are limited. Register today for a free tour of SERVICE.",
	},
	{
		author: "Platform Team", tag: "release", wanted: true,
		title:   "Breaking change in SERVICE 3.#: the old API goes",
		summary: "Clients of SERVICE must move to the new endpoints before the next release.",
	},
	{
		author: "Dependency Bot", tag: "chores", wanted: false,
		title:   "Bump the linter to 1.# in SERVICE",
		summary: "A routine update of a development dependency of SERVICE.",
	},
}

var services = []string{"billing", "search", "checkout", "gateway", "mailer", "scheduler", "storage"}

// wanted is the scripted reader's verdict on an entry by an author.
func wanted(author string) bool {
	for _, k := range kinds {
		if k.author == author {
			return k.wanted
		}
	}
	return false
}

// sample is a JSON Feed of made-up entries, which grows when told to.
type sample struct {
	published atomic.Int64
	began     time.Time
}

func (s *sample) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	type author struct {
		Name string `json:"name"`
	}
	type item struct {
		ID      string    `json:"id"`
		URL     string    `json:"url"`
		Title   string    `json:"title"`
		Text    string    `json:"content_text"`
		Date    time.Time `json:"date_published"`
		Authors []author  `json:"authors"`
		Tags    []string  `json:"tags"`
	}
	feed := struct {
		Version string `json:"version"`
		Title   string `json:"title"`
		Items   []item `json:"items"`
	}{"https://jsonfeed.org/version/1.1", "Engineering news (sample)", []item{}}
	for n := int(s.published.Load()) - 1; n >= 0; n-- {
		k := kinds[n%len(kinds)]
		fill := strings.NewReplacer("SERVICE", services[n%len(services)], "#", fmt.Sprint(10+n)).Replace
		feed.Items = append(feed.Items, item{
			ID:      fmt.Sprint(n),
			URL:     fmt.Sprintf("https://example.com/%s/%d", k.tag, n),
			Title:   fill(k.title),
			Text:    fill(k.summary),
			Date:    s.began.Add(time.Duration(n) * time.Minute),
			Authors: []author{{k.author}},
			Tags:    []string{k.tag},
		})
	}
	w.Header().Set("Content-Type", "application/feed+json")
	_ = json.NewEncoder(w).Encode(feed) // the poller reports a feed that breaks off
}
