package feed

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/source/markup"
)

// maxAdvertised is how many of the feeds that a page names are tried.
const maxAdvertised = 3

// Find is Fetch for an address that a person gave, which may be that of a web page that names its feed.
// It returns the address to poll from now on, with any permanent redirect applied.
func (f *Fetcher) Find(ctx context.Context, request Request) (string, Response, error) {
	p, err := f.get(ctx, request)
	if err != nil {
		return "", Response{}, err
	}
	response, err := f.read(request, p)
	if err == nil {
		return cmp.Or(response.MovedTo, request.URL), response, nil
	}
	origin, _ := url.Parse(request.URL) // get has checked it
	links := advertised(markup.Decode(p.body, p.header.Get("Content-Type")), p.address)
	var first error
	for _, link := range links[:min(len(links), maxAdvertised)] {
		target, err := follow(origin, p.address, link)
		if err != nil {
			continue
		}
		// The caller keeps the credentials with the address that is returned, and sends them there.
		if len(request.Headers) > 0 && !trusted(origin, target) {
			first = cmp.Or(first, error(&Error{Cause: "the page's feed is on another host, where the credentials " +
				"are not sent; subscribe to the feed's own address"}))
			continue
		}
		response, err := f.Fetch(ctx, Request{URL: target.String(), Headers: request.Headers})
		if err == nil {
			return cmp.Or(response.MovedTo, target.String()), response, nil
		}
		failure, ok := errors.AsType[*Error](err)
		if !ok {
			return "", Response{}, err
		}
		failure.Cause = "the page names a feed, but " + failure.Cause
		first = cmp.Or(first, err)
	}
	return "", Response{}, cmp.Or(first, err)
}

var (
	feedTypes = []string{"application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml"}
	feedPath  = regexp.MustCompile(`(?i)(\.(rss|atom)|/(feed|rss|atom)(\.xml|\.json|/)?|/index\.xml)$`)
)

// advertised returns the feeds that a page names: its <link> elements, with feeds of comments last,
// and then any anchors to the same host that look like feeds.
func advertised(source string, address *url.URL) []string {
	var posts, comments, anchors []string
	base := publicBase(address.String())
	tokens := html.NewTokenizer(strings.NewReader(source))
	for tokens.Next() != html.ErrorToken && len(posts)+len(comments)+len(anchors) < 100 {
		token := tokens.Token()
		e := markup.Element{Attrs: token.Attr}
		if e.Attr("href") == "" {
			continue
		}
		target, err := base.Parse(e.Attr("href"))
		if err != nil {
			continue
		}
		kind, _, _ := strings.Cut(strings.ToLower(e.Attr("type")), ";")
		isFeed := slices.Contains(feedTypes, kind) && slices.Contains(strings.Fields(strings.ToLower(e.Attr("rel"))), "alternate")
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

var (
	feedScheme = regexp.MustCompile(`^(?i)(?:(?:feed|rss|itpc|pcast):(?://)?|view-source:|//)`)
	withScheme = regexp.MustCompile(`^(?i)([a-z][a-z0-9+.-]*://|(mailto|javascript|data|file|about):)`)
	authority  = regexp.MustCompile(`^([^:]+://)([^/?]*@)?([^/?]*)`)
)

// Address tidies a feed's address as a person typed or pasted it: what surrounds it, a missing or
// feed: scheme, the fragment and the case of the host. Path and query stay byte for byte, spaces aside.
func Address(typed string) (string, error) {
	address := strings.TrimFunc(typed, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || strings.ContainsRune(`<>"“”`, r)
	})
	if address == "" {
		return "", domain.ErrInvalid.Errorf("the address is empty; give one like https://example.org/feed.xml")
	}
	address, _, _ = strings.Cut(feedScheme.ReplaceAllString(address, ""), "#")
	if !withScheme.MatchString(address) {
		address = "https://" + address
	}
	if m := authority.FindStringSubmatch(address); m != nil {
		address = strings.ToLower(m[1]) + m[2] + strings.ToLower(m[3]) + strings.ReplaceAll(address[len(m[0]):], " ", "%20")
	}
	if _, err := outbound.CheckURL(address, true); err != nil {
		return "", err
	}
	return address, nil
}
