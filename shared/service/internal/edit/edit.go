// Package edit applies and checks the fields that requests of several subjects have: names, topics, routes and
// headers. Its errors are refusals, worded for the user.
package edit

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

// MaxName is the most characters that a name may have.
const MaxName = 100

const (
	maxTopics      = 20
	maxHeaderBytes = 8 << 10
)

// Set applies one field of a change. If to is nil, the field stays as it is.
func Set[T any](field *T, to *T) {
	if to != nil {
		*field = *to
	}
}

// SetName is Set for a name.
func SetName(field, to *string, what string) (err error) {
	if to != nil {
		*field, err = CleanName(*to, what)
	}
	return err
}

// CleanName tidies a name that a user typed. A refusal asks the user to give what, such as "the team a name".
func CleanName(name, what string) (string, error) {
	name = text.Line(name)
	if n := utf8.RuneCountInString(name); n == 0 || n > MaxName {
		return "", domain.ErrInvalid.Errorf("give %s of 1 to %d characters", what, MaxName)
	}
	return name, nil
}

// CleanNames tidies a list of names, and drops blanks and repeats. It refuses more than most, and calls them
// what, such as "authors".
func CleanNames(names []string, most int, what string) ([]string, error) {
	var clean []string
	for _, name := range names {
		name = text.Shorten(text.Line(name), MaxName)
		if name != "" && !slices.ContainsFunc(clean, func(c string) bool { return strings.EqualFold(c, name) }) {
			clean = append(clean, name)
		}
		if len(clean) > most {
			return nil, domain.ErrInvalid.Errorf("give at most %d %s", most, what)
		}
	}
	return clean, nil
}

// CleanTopics is CleanNames for the topics of a subscription or a rating.
func CleanTopics(topics []string) ([]string, error) { return CleanNames(topics, maxTopics, "topics") }

// Route turns the names or ids of destinations into ids.
func Route(user domain.User, named []string) ([]string, error) {
	var ids []string
	for _, name := range named {
		i := slices.IndexFunc(user.Destinations, func(d domain.Destination) bool {
			return d.ID == name || strings.EqualFold(d.Name, name)
		})
		if i < 0 {
			return nil, domain.ErrInvalid.Errorf("you have no destination %q; use the name or id of one of yours", name)
		}
		id := user.Destinations[i].ID
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// Headers returns the headers that carry credentials.
func Headers(c wire.Credentials) (map[string]string, error) {
	headers := map[string]string{}
	size := 0
	for typedName, typedValue := range c.Headers {
		name := strings.TrimSpace(typedName)
		value := strings.TrimSpace(typedValue)
		if !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return nil, domain.ErrInvalid.Errorf("a header needs a name without spaces or colons, " +
				"and a value on one line")
		}
		headers[http.CanonicalHeaderKey(name)] = value
		size += len(name) + len(value)
	}
	if size > maxHeaderBytes {
		return nil, domain.ErrInvalid.Errorf("the headers can hold at most 8 KiB")
	}
	if c.Username != "" || c.Password != "" {
		headers["Authorization"] = "Basic " + base64.StdEncoding.EncodeToString([]byte(c.Username+":"+c.Password))
	}
	return headers, nil
}
