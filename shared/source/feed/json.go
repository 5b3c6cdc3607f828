package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"

	"feedme/shared/source/markup"
)

// maxExtendedBytes bounds the memory for reading an entry's extensions, which take many times their bytes.
const maxExtendedBytes = 1 << 20

// scalar is a JSON string, or a number as it was written: ids can be too long for a float.
// Any other value reads as empty, so that one odd field does not lose the feed.
type scalar string

func (s *scalar) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(s))
	}
	if data[0] == '-' || data[0] >= '0' && data[0] <= '9' {
		*s = scalar(data)
	}
	return nil
}

// list is as much of a JSON array as an alert can keep, or one value where an array belongs.
type list[T any] []T

func (l *list[T]) UnmarshalJSON(data []byte) error {
	members := json.NewDecoder(bytes.NewReader(data))
	if data[0] == '[' {
		_, _ = members.Token() // data is valid JSON
	}
	for len(*l) < max(maxAuthors, maxTags) && members.More() {
		var member T
		_ = members.Decode(&member) // one of the wrong type stays empty
		*l = append(*l, member)
	}
	return nil
}

type jsonAuthor struct{ Name scalar }

func (a *jsonAuthor) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, (*struct{ Name scalar })(a))
	}
	return a.Name.UnmarshalJSON(data)
}

// jsonAuthors are version 1.1's field and version 1's.
type jsonAuthors struct{ Authors, Author list[jsonAuthor] }

func (a jsonAuthors) names() []string {
	var names []string
	for _, author := range append(a.Authors, a.Author...) {
		if author.Name != "" {
			names = append(names, markup.Unescape(string(author.Name)))
		}
	}
	return names
}

type jsonItem struct {
	ID, URL, Title, Summary scalar
	ExternalURL             scalar `json:"external_url"`
	ContentText             scalar `json:"content_text"`
	ContentHTML             scalar `json:"content_html"`
	Published               scalar `json:"date_published"`
	Modified                scalar `json:"date_modified"`
	Tags                    list[scalar]
	Attachments             list[struct{ URL scalar }]
	jsonAuthors
}

var jsonStart = regexp.MustCompile(`\{\s*"`)

func parseJSON(source string, address *url.URL) (Document, error) {
	start := jsonStart.FindStringIndex(source)
	if start == nil {
		return Document{}, errNotFeed
	}
	var feed struct {
		Version, Title scalar
		Items          json.RawMessage
		jsonAuthors
	}
	// JSON allows no raw control character in a string, and needs none outside of one.
	// A decoder stops at the end of the value, before anything that a server appended.
	err := json.NewDecoder(strings.NewReader(strings.Map(controlToSpace, source[start[0]:]))).Decode(&feed)
	versioned := strings.Contains(source, "jsonfeed.org")
	switch {
	case versioned && errors.Is(err, io.ErrUnexpectedEOF):
		return Document{}, errTruncated
	case versioned && err != nil:
		return Document{}, errBadJSON
	case err != nil || !strings.Contains(string(feed.Version), "jsonfeed.org") && (feed.Title == "" || feed.Items == nil):
		return Document{}, errNotFeed
	}

	doc := Document{Title: markup.Unescape(string(feed.Title))}
	items := json.NewDecoder(strings.NewReader(string(feed.Items)))
	if opening, _ := items.Token(); opening != nil && opening != json.Delim('[') {
		return Document{}, errNotFeed
	}
	for items.More() {
		var raw json.RawMessage
		if items.Decode(&raw) != nil {
			return Document{}, errBadJSON
		}
		if err := doc.add(jsonEntry(raw, address)); err != nil {
			return Document{}, err
		}
	}
	doc.credit(feed.names())
	return doc, nil
}

func controlToSpace(r rune) rune { return max(r, ' ') }

func jsonEntry(raw json.RawMessage, address *url.URL) Entry {
	var item jsonItem
	if json.Unmarshal(raw, &item) != nil {
		return Entry{}
	}
	entry := Entry{GUID: string(item.ID)}
	entry.Title = markup.Loose(string(item.Title))
	entry.Authors = item.names()
	entry.Summary = cmp.Or(strings.TrimSpace(markup.Loose(string(item.Summary))), strings.TrimSpace(string(item.ContentText)))
	if entry.Summary == "" {
		entry.Summary = markup.Plain(string(item.ContentHTML))
	}
	entry.URL = cmp.Or(absolute(address, string(item.URL)), absolute(address, string(item.ExternalURL)), absolute(&url.URL{}, entry.GUID))
	if entry.URL == "" && len(item.Attachments) > 0 {
		entry.URL = absolute(address, string(item.Attachments[0].URL))
	}
	var ok bool
	if entry.Published, ok = ParseDate(string(item.Published)); !ok {
		entry.Published, _ = ParseDate(string(item.Modified))
	}
	for _, tag := range item.Tags {
		entry.Tags = append(entry.Tags, string(tag))
	}

	// Extensions are the keys that begin with an underscore.
	if bytes.Contains(raw, []byte(`"_`)) && len(raw) < maxExtendedBytes {
		var keys map[string]any
		decoder := json.NewDecoder(bytes.NewReader(raw))
		decoder.UseNumber()
		_ = decoder.Decode(&keys) // it has just been read as an object
		found := attributes{}
		for key, value := range keys {
			if name, ok := strings.CutPrefix(key, "_"); ok {
				found.addJSON(name, value)
			}
		}
		entry.Attributes = found.values()
	}
	return entry
}

func (a attributes) addJSON(name string, value any) {
	if len(name) > maxName { // it would be copied for everything below
		return
	}
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			a.addJSON(name+"_"+key, inner)
		}
	case []any:
		for _, member := range value[:min(len(value), maxTags)] {
			if _, isObject := member.(map[string]any); !isObject {
				a.addJSON(name, member)
			}
		}
	case string, json.Number, bool:
		a.add(name, fmt.Sprint(value))
	}
}
