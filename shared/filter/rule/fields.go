package rule

import (
	"cmp"
	"net/url"
	"reflect"
	"strings"
	"time"

	"feedme/shared/domain"
)

// Input is what a rule can see.
type Input struct {
	// Alert's SourceTitle is the title as this user sees it.
	Alert  domain.Alert
	Topics []string
	// Local is the time on the user's wall clock.
	Local time.Time
	// Lists has the user's lists that the rules name.
	Lists Lists
}

// NewInput shows an alert as a subscriber's rules see it at some time.
func NewInput(alert domain.Alert, user domain.User, sub domain.Subscription, lists Lists, at time.Time) Input {
	alert.SourceTitle = cmp.Or(sub.Title, alert.SourceTitle)
	return Input{Alert: alert, Topics: sub.Topics, Local: user.Settings.Local(at), Lists: lists}
}

// fields are the names that a rule can use. To add one, add it here and in newFields, and list it in
// docs/rules.md. The editor's help, the messages for mistakes and custom destinations take it from here.
type fields struct {
	Title       string         `expr:"title"`
	Summary     string         `expr:"summary"`
	URL         string         `expr:"url"`
	Host        string         `expr:"host"`
	Author      string         `expr:"author"`
	Authors     []string       `expr:"authors"`
	Tags        []string       `expr:"tags"`
	Source      string         `expr:"source"`
	SourceID    string         `expr:"source_id"`
	Topics      []string       `expr:"topics"`
	Attributes  map[string]any `expr:"attributes"`
	Operational bool           `expr:"operational"`
	Resolved    bool           `expr:"resolved"`
	Hour        int            `expr:"hour"`
	Weekday     string         `expr:"weekday"`
	Lists       Lists          `expr:"lists"`

	Has func(value, wanted any) (bool, error) `expr:"has"`
	Is  func(value, wanted any) (bool, error) `expr:"is"`
	// Only the metering calls these two.
	Spend func(value any, costPerByte int) (any, error) `expr:"spend"`
	Loop  func(list any, costPerTurn int) (any, error)  `expr:"loop"`
}

func newFields(in Input, work *meter) *fields {
	alert := in.Alert
	attributes := make(map[string]any, len(alert.Attributes))
	for name, value := range alert.Attributes {
		attributes[name] = value.Plain()
	}
	search := &searcher{work: work}
	return &fields{
		Title:       alert.Title,
		Summary:     cmp.Or(alert.Text, alert.Summary),
		URL:         alert.URL,
		Host:        hostOf(alert.URL),
		Author:      alert.Author(),
		Authors:     alert.Authors,
		Tags:        alert.Tags,
		Source:      alert.SourceTitle,
		SourceID:    alert.Source,
		Topics:      in.Topics,
		Attributes:  attributes,
		Operational: alert.Operational,
		Resolved:    alert.Resolved,
		Hour:        in.Local.Hour(),
		Weekday:     strings.ToLower(in.Local.Weekday().String()),
		Lists:       in.Lists,

		Has:   search.has,
		Is:    search.is,
		Spend: work.spend,
		Loop:  work.loop,
	}
}

// FieldNames lists the fields, without the functions.
func FieldNames() []string {
	var names []string
	for field := range reflect.TypeFor[fields]().Fields() {
		if field.Type.Kind() != reflect.Func {
			names = append(names, field.Tag.Get("expr"))
		}
	}
	return names
}

// Variables returns an alert's fields by name, for an Expression. Lists are for rules alone.
func Variables(in Input) map[string]any {
	variables := map[string]any{}
	for field, value := range reflect.ValueOf(*newFields(in, &meter{})).Fields() {
		if field.Type.Kind() != reflect.Func {
			variables[field.Tag.Get("expr")] = value.Interface()
		}
	}
	delete(variables, "lists")
	return variables
}

// hostOf returns a link's host in lower case, without port or "www.".
func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
}
