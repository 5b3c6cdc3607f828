package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"regexp"
	"strings"

	gofeedjson "github.com/mmcdole/gofeed/json"

	"feedme/shared/source/markup"
)

var jsonStart = regexp.MustCompile(`\{\s*"`)

// parseJSON reads a JSON Feed. As with XML, gofeed is given one item at a time.
func parseJSON(source string, address *url.URL) (Document, error) {
	head, err := findJSONFeed(source)
	if err != nil {
		return Document{}, err
	}
	feed, err := parseJSONFeed(mendJSON(head))
	if err != nil {
		return Document{}, err
	}
	items := json.NewDecoder(bytes.NewReader(head["items"]))
	opening, _ := items.Token()
	labelled := strings.Contains(feed.Version, "jsonfeed.org") || feed.Title != "" && head["items"] != nil
	if !labelled || opening != nil && opening != json.Delim('[') {
		return Document{}, errNotFeed
	}

	doc := Document{Title: markup.Unescape(feed.Title)}
	for items.More() {
		var raw json.RawMessage
		if err := items.Decode(&raw); err != nil {
			return Document{}, errBadJSON
		}
		entry, err := jsonEntry(membersOf(raw), address)
		if err != nil {
			return Document{}, err
		}
		if err := doc.add(entry); err != nil {
			return Document{}, err
		}
	}
	doc.credit(jsonAuthors(feed.Authors))
	return doc, nil
}

// findJSONFeed returns the members of the first object in source, and ignores what a server printed around it.
func findJSONFeed(source string) (members, error) {
	start := jsonStart.FindStringIndex(source)
	if start == nil {
		return nil, errNotFeed
	}
	if strings.Count(source, ",") > maxNodes {
		return nil, errTooDense
	}
	// JSON allows no raw control character in a string, and needs none outside of one.
	source = strings.Map(func(r rune) rune { return max(r, ' ') }, source[start[0]:])
	var head members
	err := json.NewDecoder(strings.NewReader(source)).Decode(&head)
	switch {
	case err == nil:
		return head.inLowerCase(), nil
	case !strings.Contains(source, "jsonfeed.org"):
		return nil, errNotFeed
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errTruncated
	}
	return nil, errBadJSON
}

func parseJSONFeed(mended map[string]any) (*gofeedjson.Feed, error) {
	document, err := json.Marshal(mended)
	if err != nil {
		return nil, errBadJSON
	}
	feed, err := new(gofeedjson.Parser).Parse(bytes.NewReader(document))
	if err != nil {
		return nil, errBadJSON
	}
	return feed, nil
}

func jsonEntry(raw members, address *url.URL) (Entry, error) {
	feed, err := parseJSONFeed(map[string]any{"items": []any{mendJSON(raw)}})
	if err != nil {
		return Entry{}, err
	}
	item := feed.Items[0]

	var entry Entry
	entry.GUID = item.ID
	entry.Title = markup.Loose(item.Title)
	entry.setText([]string{markup.Loose(item.Summary), item.ContentText, markup.Plain(item.ContentHTML)})
	entry.Authors = jsonAuthors(item.Authors)
	entry.Tags = item.Tags
	entry.Updated = firstDate(item.DateModified)
	entry.Published = cmp.Or(firstDate(item.DatePublished), entry.Updated)
	entry.URL = cmp.Or(absolute(address, item.URL), absolute(address, item.ExternalURL), absolute(&url.URL{}, item.ID))
	if entry.URL == "" && item.Attachments != nil && len(*item.Attachments) > 0 {
		entry.URL = absolute(address, (*item.Attachments)[0].URL)
	}
	entry.Attributes = jsonExtensions(raw)
	return entry, nil
}

func jsonAuthors(authors []*gofeedjson.Author) []string {
	var names []string
	for _, author := range authors {
		if author.Name != "" {
			names = append(names, markup.Unescape(author.Name))
		}
	}
	return names
}
