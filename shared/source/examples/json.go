package examples

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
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
}

// A jsonObject is a whole file: a list of items under one of two names, or else a single item.
type jsonObject struct {
	Items   json.RawMessage `json:"items"`
	Entries json.RawMessage `json:"entries"` // Miniflux
}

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

func readJSONValue(value json.RawMessage, c *collector) error {
	var object jsonObject
	switch {
	case json.Unmarshal(value, &object) != nil:
		return readJSONList(value, c)
	case object.Items != nil:
		return readJSONList(object.Items, c)
	case object.Entries != nil:
		return readJSONList(object.Entries, c)
	default:
		return readJSONItem(value, c)
	}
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
	if string(item.Starred) == "false" {
		return nil
	}
	abstract := markup.Loose(string(cmp.Or(item.Abstract, item.AbstractNote)))
	article := markup.Plain(string(cmp.Or(item.Summary, item.Content)))
	url := cmp.Or(item.URL, item.CanonicalURL, item.Canonical, item.Alternate)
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
