package notify

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
)

// custom posts the value of the owner's expression as JSON. Since the expression builds a value and not
// a text, nothing in an alert can change the shape of the body.
var custom = Kind{
	Name:    domain.Custom,
	Label:   "Custom",
	Help:    "Give the address of any service that takes JSON, and an expression that builds the body.",
	Calm:    CalmIfAsked,
	check:   checkCustom,
	compose: composeCustom,
}

const (
	exampleBody  = `{"title": title, "message": summary, "like": links.up}`
	maxBodyBytes = 256 << 10
)

// textMarkup writes the variable `text`.
var textMarkup = markup{
	escape:   unmention,
	anchor:   func(label, url string) string { return unmention(label) + " " + url },
	bareLink: verbatim,
}

// bodyLinks is the variable `links`.
type bodyLinks struct {
	Up   string `expr:"up" json:"up"`
	Down string `expr:"down" json:"down"`
	Open string `expr:"open" json:"open"`
	None string `expr:"none" json:"none,omitempty"`
}

// checkCustom tries the body on an alert that has only a title. Tests, notices and the plain form are like
// that, so a body that passes can always send something.
func checkCustom(to domain.Destination, _ *url.URL) error {
	if to.Body == "" {
		return domain.ErrInvalid.Errorf("a custom destination needs a body, such as %s", exampleBody)
	}
	variables := bodyVariables(to, Message{Items: []Item{{Title: "A title"}}})
	if _, err := rule.CompileExpression(to.Body, variables); err != nil {
		return domain.ErrInvalid.Errorf("the body is not valid: %s", err)
	}
	_, err := buildBodyDiscreetly(to, variables)
	if errors.Is(err, errNotAnObject) {
		return domain.ErrInvalid.Errorf("%s", err)
	}
	if err != nil {
		cause := scrub(err.Error(), secretsOf(to))
		return domain.ErrInvalid.Errorf(`%s. It must work for an alert that has only a title: `+
			`give a default for what may be absent, as in attributes.severity ?? "none"`, cause)
	}
	return nil
}

func composeCustom(to domain.Destination, m Message) (request, error) {
	variables := bodyVariables(to, m)
	body, err := buildBodyDiscreetly(to, variables)
	if err != nil {
		return request{}, err
	}
	header := http.Header{}
	for name, value := range to.Headers {
		header.Set(name, value)
	}
	return request{url: to.URL, header: header, body: body, disguised: disguisesHeaders(to, variables, body)}, nil
}

// asOneAlert makes any message look like one alert, which is all that a body can describe.
func asOneAlert(m Message) Item {
	item, single := m.Single()
	switch {
	case !single:
		list := withSummaries(tidy(m), 0)
		return Item{Title: list.Heading, Summary: listAsText(list), URL: list.MoreURL}
	case m.Plain:
		item = plainItem(item)
		item.Alert = domain.Alert{}
	}
	return item
}

// bodyVariables returns the names that a body can use: the fields of rules, and a few more.
func bodyVariables(to domain.Destination, m Message) map[string]any {
	item := asOneAlert(m)
	alert := item.Alert
	alert.Title = item.Title
	alert.Summary = item.Summary
	alert.URL = cmp.Or(alert.URL, item.URL) // so that `host` is the article's even if opens are tracked
	alert.SourceTitle = cmp.Or(item.Source, "FeedMe")
	alert.Resolved = item.Resolved

	variables := rule.Variables(rule.Input{Alert: alert, Topics: item.Topics, Local: item.Local})
	variables["url"] = item.URL
	variables["id"] = cmp.Or(item.AlertID, m.ID)
	variables["reason"] = item.Reason
	variables["priority"] = string(priorityOf(m))
	variables["headers"] = to.Headers
	// Tests, notices and lists have no thumbs, and many services refuse an empty link.
	variables["links"] = bodyLinks{
		Up:   cmp.Or(item.Up, item.URL),
		Down: cmp.Or(item.Down, item.URL),
		Open: cmp.Or(item.Open, item.URL),
		None: m.NoneURL,
	}

	shown := withSummaries(tidy(m), chatSummaryLength)
	variables["text"] = textMarkup.whole(shown)
	variables["html"] = strings.ReplaceAll(htmlMarkup.whole(shown), "\n", "<br>")
	return variables
}

var errNotAnObject = errors.New("the body must build a JSON object or array, such as " + exampleBody)

func buildBody(to domain.Destination, variables map[string]any) ([]byte, error) {
	expression, err := rule.CompileExpression(to.Body, variables)
	if err != nil {
		return nil, fmt.Errorf("the body is not valid: %w", err)
	}
	value, err := expression.Run(variables)
	if err != nil {
		return nil, fmt.Errorf("the body failed: %w", err)
	}
	body, err := json.Marshal(value)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the body's value cannot be written as JSON: %w", err)
	case body[0] != '{' && body[0] != '[':
		return nil, errNotAnObject
	case len(body) > maxBodyBytes:
		return nil, fmt.Errorf("the body has %d bytes and the limit is %d", len(body), maxBodyBytes)
	}
	return body, nil
}
