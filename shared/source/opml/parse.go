// Package opml reads and writes the lists of subscriptions that feed readers exchange.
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
	Title string `json:"title,omitempty"`
	URL   string `json:"url,omitempty" doc:"Without its password and query."`
	Why   string `json:"why"`
}

const (
	maxTitle  = 300 // characters
	maxTopic  = 100 // characters
	maxTopics = 20  // of one feed
)

// Parse returns the feeds of an OPML file in its order, each address once, with the folders that it
// appears in as its topics.
func Parse(body []byte) (feeds []Feed, skipped []Skipped, err error) {
	outlines, err := read(body)
	if err != nil {
		return nil, nil, err
	}
	position, folders := map[string]int{}, folderNames{}
	for _, o := range outlines {
		address, err := address(o)
		title := name(o, maxTitle)
		if err != nil {
			shown := outbound.Mask(cmp.Or(o.Attr("xmlurl"), o.Attr("htmlurl"), o.Attr("url")))
			skipped = append(skipped, Skipped{Title: title, URL: text.Shorten(shown, domain.MaxURLBytes), Why: err.Error()})
			continue
		}
		i, repeated := position[address]
		if !repeated {
			i, position[address] = len(feeds), len(feeds)
			feeds = append(feeds, Feed{URL: address})
		}
		f := &feeds[i]
		f.Private = f.Private || o.Attr("private") == "true"
		// An address for a title is how some readers write none, and it may hold a token.
		if f.Title == "" && title != o.Attr("xmlurl") {
			f.Title = title
		}
		for _, topic := range folders.topics(o) {
			known := slices.ContainsFunc(f.Topics, func(t string) bool { return strings.EqualFold(t, topic) })
			if topic != "" && !known && len(f.Topics) < maxTopics {
				f.Topics = append(f.Topics, topic)
			}
		}
	}
	return feeds, skipped, nil
}

// read returns the outlines that are not folders.
func read(body []byte) ([]*markup.Element, error) {
	const maxOutlines = 10 * domain.MaxSubscriptions // a feed is listed again in each of its folders
	if len(body) > domain.MaxOPMLBytes {
		return nil, domain.ErrTooLarge.Errorf("the file is larger than the limit of %d MiB; split it", domain.MaxOPMLBytes>>20)
	}
	var outlines []*markup.Element
	_, err := markup.Walk(escapeValues(markup.Decode(body, "")), []string{"opml"}, func(e *markup.Element) (bool, error) {
		if e.Name == "outline" && !isFolder(e) {
			outlines = append(outlines, e)
		}
		if len(outlines) > maxOutlines {
			return true, domain.ErrTooLarge.Errorf("the file lists more than the limit of %d entries; split it", maxOutlines)
		}
		return true, nil
	})
	switch {
	case errors.Is(err, markup.ErrNoRoot):
		return nil, domain.ErrInvalid.Errorf("the file is not OPML: it has no <opml> element; " +
			"export the subscriptions as OPML, and unzip the export if it is an archive")
	case errors.Is(err, markup.ErrTruncated):
		return nil, domain.ErrInvalid.Errorf("the file breaks off before </opml>; export or download it again")
	case errors.Is(err, markup.ErrTooMany):
		return nil, domain.ErrTooLarge.Errorf("the file has more than the limit of %d elements and attributes; split it", markup.MaxNodes)
	}
	slices.SortFunc(outlines, func(a, b *markup.Element) int { return a.Offset - b.Offset })
	return outlines, err
}

// isFolder reports whether an outline has no address, and either holds others or claims nothing but a name.
func isFolder(o *markup.Element) bool {
	claims := slices.ContainsFunc(o.Attrs, func(a html.Attribute) bool {
		return strings.HasSuffix(a.Key, "url") || a.Key == "type" && a.Val != "folder"
	})
	return o.Attr("xmlurl") == "" && (strings.Contains(o.Inner, "<") || !claims)
}

func address(o *markup.Element) (string, error) {
	written := o.Attr("xmlurl")
	if kind := strings.ToLower(o.Attr("type")); written == "" && (kind == "rss" || kind == "atom") {
		written = o.Attr("url")
	}
	switch {
	case written == "":
		return "", errors.New("it has no feed address (xmlUrl); subscribe to the site's address, and FeedMe looks for its feed")
	case strings.ContainsRune(written, utf8.RuneError):
		return "", errors.New("its address is not in the encoding that the file declares; save the file as UTF-8")
	}
	return feed.Address(markup.Unescape(written))
}

// name returns an outline's name. One in the wrong encoding is dropped, as the feed has a title of its own.
func name(o *markup.Element, characters int) string {
	written := cmp.Or(o.Attr("title"), o.Attr("text"))
	if strings.ContainsRune(written, utf8.RuneError) && o.Attr("xmlurl") != "" {
		return ""
	}
	return text.Shorten(text.Line(markup.Unescape(written)), characters)
}

// folderNames remembers each folder's name, which all its feeds ask for.
type folderNames map[*markup.Element]string

// topics returns an outline's folders, outermost first, and then its categories.
func (names folderNames) topics(o *markup.Element) []string {
	var found []string
	for folder := o.Parent; folder != nil; folder = folder.Parent {
		// Thunderbird puts each feed in a folder of the same name, which has no text attribute.
		wrapper := folder == o.Parent && folder.Attr("text") == "" && folder.Attr("title") == o.Attr("title")
		if folder.Name == "outline" && folder.Attr("xmlurl") == "" && !wrapper {
			if _, known := names[folder]; !known {
				names[folder] = name(folder, maxTopic)
			}
			found = append(found, names[folder])
		}
	}
	slices.Reverse(found)
	for category := range strings.FieldsFuncSeq(o.Attr("category"), func(r rune) bool { return r == ',' || r == '/' }) {
		found = append(found, text.Shorten(text.Line(category), maxTopic))
	}
	return found
}
