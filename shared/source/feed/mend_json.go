package feed

import (
	"bytes"
	"encoding/json"
	"strings"
)

// members are the members of a JSON object.
type members map[string]json.RawMessage

// membersOf returns the members of an object, and none for any other value.
func membersOf(raw json.RawMessage) members {
	var object members
	if json.Unmarshal(raw, &object) != nil {
		return nil
	}
	return object.inLowerCase()
}

func (m members) inLowerCase() members {
	lower := make(members, len(m))
	for key, value := range m {
		lower[strings.ToLower(key)] = value
	}
	return lower
}

// jsonStrings are the members of a feed or an item that should be strings.
var jsonStrings = []string{
	"version", "id", "url", "external_url", "title", "summary", "content_text", "content_html",
	"date_published", "date_modified",
}

// mendJSON gives each member of a feed or an item the type that gofeed expects, since one of another type would
// lose the whole feed. What cannot be given that type is left out.
func mendJSON(object members) map[string]any {
	mended := map[string]any{}
	for _, key := range jsonStrings {
		if value := asString(object[key]); value != nil {
			mended[key] = value
		}
	}

	var tags, authors, attachments []any
	for _, tag := range asList(object["tags"]) {
		tags = append(tags, asString(tag))
	}
	for _, author := range append(asList(object["authors"]), asList(object["author"])...) {
		name := asString(author)
		if name == nil {
			name = asString(membersOf(author)["name"])
		}
		authors = append(authors, members{"name": name})
	}
	for _, attachment := range asList(object["attachments"]) {
		attachments = append(attachments, members{"url": asString(membersOf(attachment)["url"])})
	}
	mended["tags"] = tags
	mended["authors"] = authors
	mended["attachments"] = attachments
	return mended
}

// asString returns a string as it is, a number as a string, and nil for any other value.
func asString(raw json.RawMessage) json.RawMessage {
	switch {
	case len(raw) == 0:
		return nil
	case raw[0] == '"':
		return raw
	case raw[0] == '-' || raw[0] >= '0' && raw[0] <= '9':
		return json.RawMessage(`"` + string(raw) + `"`)
	}
	return nil
}

// asList returns as much of an array as an alert can keep, and any other value as a list of one.
func asList(raw json.RawMessage) []json.RawMessage {
	values := json.NewDecoder(bytes.NewReader(raw))
	if bytes.HasPrefix(raw, []byte("[")) {
		_, _ = values.Token() // raw is valid JSON
	}
	var list []json.RawMessage
	for len(list) < max(maxAuthors, maxTags) && values.More() {
		var value json.RawMessage
		if values.Decode(&value) != nil {
			break
		}
		list = append(list, value)
	}
	return list
}
