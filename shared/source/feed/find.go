package feed

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"feedme/shared/source/markup"
)

// maxAdvertised is how many of the feeds that a page names are tried.
const maxAdvertised = 3

// Find is Fetch for an address that a person gave, which may be that of a web page that names its feed.
// It returns the address to poll from now on, with any permanent redirect applied.
func (f *Fetcher) Find(ctx context.Context, request Request) (string, Response, error) {
	v := f.newVisit()
	p, err := v.get(ctx, request)
	if err != nil {
		return "", Response{}, err
	}
	response, notFeed := p.read(request, f.now())
	if notFeed == nil {
		return cmp.Or(response.MovedTo, request.URL), response, nil
	}
	links := advertised(markup.DecodeString(p.body, p.header.Get("Content-Type")), p.address)
	p.memory.release()

	origin, _ := url.Parse(request.URL) // get has checked it
	var firstFailure error
	for _, link := range links[:min(len(links), maxAdvertised)] {
		target, err := follow(origin, p.address, link)
		if err != nil {
			continue
		}
		// The caller keeps the credentials with the address that is returned, and sends them there.
		if len(request.Headers) > 0 && !trusted(origin, target) {
			firstFailure = cmp.Or(firstFailure, errFeedElsewhere)
			continue
		}
		request.URL = target.String()
		response, err := v.fetch(ctx, request)
		if err == nil {
			return cmp.Or(response.MovedTo, request.URL), response, nil
		}
		failure, isFeeds := errors.AsType[*Error](err)
		if !isFeeds {
			return "", Response{}, err
		}
		failure.Cause = "the page names a feed, but " + failure.Cause
		firstFailure = cmp.Or(firstFailure, err)
	}
	return "", Response{}, cmp.Or(firstFailure, notFeed)
}

var errFeedElsewhere error = &Error{
	Cause: "the page's feed is on another host, where the credentials are not sent; use the feed's own address",
}

var (
	feedTypes = []string{
		"application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml",
	}
	feedPath = regexp.MustCompile(`(?i)(\.(rss|atom)|/(feed|rss|atom)(\.xml|\.json|/)?|/index\.xml)$`)
)

// advertised returns the feeds that a page names: its <link> elements, with feeds of comments last,
// and then any anchors to the same host that look like feeds.
func advertised(source string, address *url.URL) []string {
	var posts, comments, anchors []string
	base := publicBase(address.String())
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken && len(posts)+len(comments)+len(anchors) < 100 {
		token := tokens.Token()
		e := markup.Attrs(token.Attr)
		if e.Get("href") == "" {
			continue
		}
		target, err := base.Parse(e.Get("href"))
		if err != nil {
			continue
		}
		kind, _, _ := strings.Cut(strings.ToLower(e.Get("type")), ";")
		relations := strings.Fields(strings.ToLower(e.Get("rel")))
		isFeed := slices.Contains(feedTypes, kind) && slices.Contains(relations, "alternate")
		switch {
		case token.Data == "base":
			base = target
		case isFeed && strings.Contains(strings.ToLower(target.Path+target.RawQuery), "comments"):
			comments = append(comments, target.String())
		case isFeed:
			posts = append(posts, target.String())
		case token.Data == "a" && target.Host == address.Host && feedPath.MatchString(target.Path):
			anchors = append(anchors, target.String())
		}
	}
	return slices.Compact(slices.Concat(posts, comments, anchors))
}
