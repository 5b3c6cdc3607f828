// Package opml reads and writes the lists of subscriptions that feed readers exchange. Start at Parse or Write.
package opml

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
	"feedme/shared/source/markup"
)

// Feed is a subscription in a list.
type Feed struct {
	URL string
	// Title is empty if the list gives none.
	Title  string
	Topics []string
	// Private is FeedMe's own attribute, so that an export does not come back shared with the team.
	Private bool
}

// Skipped is an entry of a list that was not imported.
type Skipped struct {
	Title string
	// URL lacks its password and query.
	URL string
	Why string
}

const (
	maxTitle  = 300 // characters
	maxTopic  = 100 // characters
	maxTopics = 20  // of one feed
)

// Parse returns the feeds of an OPML file in its order, each address once, with the folders that it
// appears in as its topics.
func Parse(body []byte) (feeds []Feed, skipped []Skipped, err error) {
	outlines, err := readOutlines(body)
	if err != nil {
		return nil, nil, err
	}
	position := map[string]int{} // of each address in feeds
	for _, outline := range outlines {
		if outline.isFolder() {
			continue
		}
		address, err := outline.address()
		if err != nil {
			skipped = append(skipped, outline.skip(err))
			continue
		}
		if _, repeated := position[address]; !repeated {
			position[address] = len(feeds)
			feeds = append(feeds, Feed{URL: address})
		}
		feeds[position[address]].merge(outline)
	}
	return feeds, skipped, nil
}

// merge adds what one of a feed's outlines says about it.
func (f *Feed) merge(o *listed) {
	f.Private = f.Private || o.attrs.Get("private") == "true"
	// An address for a title is how some readers write none, and it may hold a token.
	if title := o.name(maxTitle); f.Title == "" && title != o.writtenAddress() {
		f.Title = title
	}
	for _, topic := range o.topics() {
		known := slices.ContainsFunc(f.Topics, func(t string) bool { return strings.EqualFold(t, topic) })
		if topic != "" && !known && len(f.Topics) < maxTopics {
			f.Topics = append(f.Topics, topic)
		}
	}
}

func (o *listed) skip(why error) Skipped {
	address := outbound.Mask(cmp.Or(o.attrs.Get("xmlurl"), o.attrs.Get("htmlurl"), o.attrs.Get("url")))
	return Skipped{Title: o.name(maxTitle), URL: text.Shorten(address, domain.MaxURLBytes), Why: why.Error()}
}

// isFolder reports whether an outline has no address, and either holds others or claims nothing but a name.
func (o *listed) isFolder() bool {
	claims := slices.ContainsFunc(o.attrs, func(a html.Attribute) bool {
		return strings.HasSuffix(a.Key, "url") || a.Key == "type" && a.Val != "folder"
	})
	return o.writtenAddress() == "" && (o.hasChildren || !claims)
}

// writtenAddress returns the feed's address as the file has it. Podcast players put it in the url of a link.
func (o *listed) writtenAddress() string {
	if slices.Contains([]string{"rss", "atom", "link"}, strings.ToLower(o.attrs.Get("type"))) {
		return cmp.Or(o.attrs.Get("xmlurl"), o.attrs.Get("url"))
	}
	return o.attrs.Get("xmlurl")
}

func (o *listed) address() (string, error) {
	written := o.writtenAddress()
	if written == "" {
		return "", errors.New("it has no feed address (xmlUrl); " +
			"subscribe to the site's address, and FeedMe looks for its feed")
	}
	return feed.Address(markup.Unescape(written))
}

// name returns an outline's name. A feed's that an earlier program garbled is dropped, since it has one of its own.
func (o *listed) name(characters int) string {
	written := cmp.Or(o.attrs.Get("title"), o.attrs.Get("text"))
	if strings.ContainsRune(written, utf8.RuneError) && o.writtenAddress() != "" {
		return ""
	}
	return text.Shorten(text.Line(markup.Unescape(written)), characters)
}

// topics returns an outline's folders, outermost first, and then its categories.
func (o *listed) topics() []string {
	var found []string
	for folder := o.parent; folder != nil; folder = folder.parent {
		// Thunderbird puts each feed in a folder of the same name, which has no text attribute.
		sameName := folder.attrs.Get("text") == "" && folder.attrs.Get("title") == o.attrs.Get("title")
		isWrapper := folder == o.parent && sameName
		if folder.writtenAddress() == "" && !isWrapper {
			found = append(found, folder.topic)
		}
	}
	slices.Reverse(found)
	isSeparator := func(r rune) bool { return r == ',' || r == '/' }
	for category := range strings.FieldsFuncSeq(o.attrs.Get("category"), isSeparator) {
		found = append(found, text.Shorten(text.Line(category), maxTopic))
	}
	return found
}
