package examples

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

// A jsonItem has the fields of every JSON format that is read. They do not clash, so one type serves for all.
type jsonItem struct {
	Title jsonText `json:"title"`
	URL   jsonText `json:"url"` // and CSL-JSON's "URL"

	// CSL-JSON, and Zotero's own name for the abstract.
	Abstract     jsonText `json:"abstract"`
	AbstractNote jsonText `json:"abstractNote"`
	DOI          jsonText `json:"DOI"`

	// Feed readers. FreshRSS, Inoreader and Feedly follow Google Reader, which wraps text and links in objects.
	Summary      jsonText `json:"summary"`
	Content      jsonText `json:"content"`
	Canonical    jsonText `json:"canonical"`
	Alternate    jsonText `json:"alternate"`
	CanonicalURL jsonText `json:"canonicalUrl"`
	// Starred is true or false from Miniflux, and a time from Inoreader.
	Starred json.RawMessage `json:"starred"`

	// Tiny Tiny RSS.
	Link    jsonText        `json:"link"`
	Excerpt jsonText        `json:"excerpt"`
	Marked  json.RawMessage `json:"marked"`
}

// listNames are where feed readers put their items.
var listNames = []string{"items", "entries", "articles"}

// jsonText is a string, or an object with a "content" or an "href", or a list whose first member is one of these.
type jsonText string

func (t *jsonText) UnmarshalJSON(data []byte) error {
	var value any
	if err := json.Unmarshal(data, &value); err != nil {
		return err
	}
	if list, ok := value.([]any); ok && len(list) > 0 {
		value = list[0]
	}
	if object, ok := value.(map[string]any); ok {
		content, _ := object["content"].(string)
		href, _ := object["href"].(string)
		value = cmp.Or(content, href)
	}
	text, _ := value.(string)
	*t = jsonText(text)
	return nil
}

// readJSON reads one JSON value or, as in JSON Lines and in pages of an API saved to one file, several in a row.
func readJSON(content string, c *collector) error {
	decoder := json.NewDecoder(strings.NewReader(content))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line := lineAt(content, int(syntax.Offset))
			return domain.ErrInvalid.Errorf("the JSON is broken on line %d (%v); export it again", line, err)
		}
		if err != nil {
			return domain.ErrInvalid.Errorf("the JSON breaks off before its end; export it again")
		}
		if err := c.count(); err != nil {
			return err
		}
		if err := readJSONValue(value, c); err != nil {
			return err
		}
	}
}

// readJSONValue reads a list of items, an object that wraps one, or a single item.
func readJSONValue(value json.RawMessage, c *collector) error {
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) != nil {
		return readJSONList(value, c)
	}
	list := wrappedList(object)
	if list == nil {
		return readJSONItem(value, c)
	}
	before := c.entries
	err := readJSONList(list, c)
	var total int
	if json.Unmarshal(object["total"], &total) == nil { // Miniflux answers a page at a time
		c.total = max(c.total, total)
		c.paged += c.entries - before
	}
	return err
}

// wrappedList returns the list of items in an object, or nil if the object is an item itself. Under an unknown
// name, that is the longest list of things with titles.
func wrappedList(object map[string]json.RawMessage) json.RawMessage {
	for _, name := range listNames {
		if object[name] != nil {
			return object[name]
		}
	}
	for _, name := range []string{"abstract", "summary", "content", "DOI"} {
		if bytes.HasPrefix(object[name], []byte(`"`)) { // an item, whose lists are its tags or references
			return nil
		}
	}
	var longest json.RawMessage
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if list := object[name]; list[0] == '[' && len(list) > len(longest) && jsonMember.Match(list) {
			longest = list
		}
	}
	return longest
}

// readJSONList takes one item at a time, so that a list of millions costs no memory before it is refused.
func readJSONList(list json.RawMessage, c *collector) error {
	decoder := json.NewDecoder(strings.NewReader(string(list)))
	if start, _ := decoder.Token(); start != json.Delim('[') {
		return errNotItems
	}
	for decoder.More() {
		var item json.RawMessage
		if err := decoder.Decode(&item); err != nil {
			return errNotItems
		}
		if err := readJSONItem(item, c); err != nil {
			return err
		}
	}
	return nil
}

var errNotItems = domain.ErrInvalid.Errorf("the JSON is not a list of items with titles; give %s", formats)

func readJSONItem(value json.RawMessage, c *collector) error {
	var sentence string
	if json.Unmarshal(value, &sentence) == nil {
		return c.add(entry{title: sentence})
	}
	var item jsonItem
	if json.Unmarshal(value, &item) != nil {
		return errNotItems
	}
	if meansNo(string(item.Starred)) || meansNo(string(item.Marked)) {
		return c.count()
	}
	abstract := markup.Loose(string(cmp.Or(item.Abstract, item.AbstractNote)))
	article := markup.Plain(string(cmp.Or(item.Summary, item.Content, item.Excerpt)))
	url := cmp.Or(item.URL, item.CanonicalURL, item.Canonical, item.Alternate, item.Link)
	return c.add(entry{
		title:   markup.Loose(string(item.Title)),
		summary: cmp.Or(abstract, article),
		url:     cmp.Or(string(url), doiURL(string(item.DOI))),
	})
}

// CSL writes examples as CSL-JSON, which [Parse] reads back. Beside a feed reader's export, it is very small.
func CSL(examples []domain.Example) ([]byte, error) {
	type item struct {
		Title    string `json:"title"`
		Abstract string `json:"abstract,omitempty"`
		URL      string `json:"URL,omitempty"`
	}
	items := make([]item, len(examples))
	for i, example := range examples {
		items[i] = item{Title: example.Title, Abstract: example.Summary, URL: example.URL}
	}
	return json.Marshal(items)
}
