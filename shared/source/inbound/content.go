package inbound

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

// contentOf returns a request's body as text. A form comes as the JSON that it holds or stands for.
func contentOf(request Request) (string, error) {
	contentType := request.Header.Get("Content-Type")
	mediaType, parameters, _ := mime.ParseMediaType(contentType) // a broken type is no type
	if mediaType == "multipart/form-data" {
		parts := multipart.NewReader(bytes.NewReader(request.Body), parameters["boundary"])
		form, err := parts.ReadForm(domain.MaxWebhookBytes)
		if err != nil || len(form.File) > 0 {
			return "", domain.ErrInvalid.Errorf("the form is broken or has a file in it; send text fields only")
		}
		return formAsJSON(form.Value), nil
	}

	content := strings.TrimSpace(markup.Decode(request.Body, contentType))
	if strings.ContainsRune(content, utf8.RuneError) && !utf8.Valid(request.Body) || strings.ContainsRune(content, 0) {
		return "", domain.ErrInvalid.Errorf("the body is not valid UTF-8; send UTF-8, or name the encoding, " +
			"as in Content-Type: application/json; charset=windows-1252")
	}
	// curl -d leaves JSON as it is, where a form would encode it.
	if payload, ok := strings.CutPrefix(content, "payload="); ok && json.Valid([]byte(payload)) {
		return payload, nil
	}
	if formStart.MatchString(content) {
		form, err := url.ParseQuery(content)
		if err == nil && slices.ContainsFunc(formFields, form.Has) {
			return formAsJSON(form), nil
		}
	}
	return content, nil
}

var (
	formStart = regexp.MustCompile(`^\w+=`)
	// formFields tell a form from a line of text that has an equals sign in it.
	formFields = []string{"payload", "title", "message", "body", "text"}
)

func formAsJSON(form url.Values) string {
	// Slack and GitHub put their JSON in "payload", and Uptime Kuma in "data".
	if form.Has("payload") {
		return form.Get("payload")
	}
	if len(form) == 1 && form.Has("data") {
		return form.Get("data")
	}
	fields := map[string]string{}
	for name, values := range form {
		fields[name] = strings.Join(values, ", ")
	}
	encoded, _ := json.Marshal(fields) // strings always encode
	return string(encoded)
}

// jsonStart also takes the quote that a Windows shell leaves in front, but not a line like "[WARN] Disk full".
var jsonStart = regexp.MustCompile(`^['"]?(\{|\[\s*([\[{"\]]|$))`)

// meansJSON reports whether the sender meant to write JSON. If that is broken it is refused, not taken as text.
func meansJSON(header http.Header, content string) bool {
	return jsonStart.MatchString(content) || strings.Contains(header.Get("Content-Type"), "json") || IsGitHub(header)
}

const exampleAlert = `{"title": "Disk almost full"}`

var errEmpty = domain.ErrInvalid.Errorf("the body is empty; send an alert such as %s", exampleAlert)

// split returns the members of a JSON array, or else the values that follow one another, as in JSON Lines.
func split(content string) ([]json.RawMessage, error) {
	if content == "" {
		return nil, errEmpty
	}
	decoder := json.NewDecoder(strings.NewReader(content))
	var values []json.RawMessage
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return values, nil
		}
		if err != nil {
			return nil, syntaxError(content, int(decoder.InputOffset()), err)
		}
		if value[0] == '[' {
			values = append(values, firstMembers(value, domain.MaxPushAlerts+1)...)
		} else {
			values = append(values, value)
		}
		if len(values) > domain.MaxPushAlerts {
			return nil, errTooMany
		}
	}
}

// firstMembers returns up to limit members of an array that is known to be valid.
func firstMembers(array json.RawMessage, limit int) []json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(array))
	_, _ = decoder.Token() // the opening bracket
	var members []json.RawMessage
	for decoder.More() && len(members) < limit {
		var member json.RawMessage
		_ = decoder.Decode(&member)
		members = append(members, member)
	}
	return members
}

// syntaxError places the fault in the value that begins at an offset of content.
func syntaxError(content string, offset int, err error) error {
	// A decoder's offsets leave out the space between values, so the value is checked again.
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(content[offset:]), new(json.RawMessage)))
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		return domain.ErrInvalid.Errorf(
			"the body is not valid JSON: it breaks off before its end; an alert looks like %s", exampleAlert)
	}
	before := content[:offset+int(syntax.Offset)]
	line := strings.Count(before, "\n") + 1
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
	return domain.ErrInvalid.Errorf("the body is not valid JSON at line %d, column %d: %v; an alert looks like %s",
		line, column, syntax, exampleAlert)
}
