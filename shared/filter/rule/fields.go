package rule

import (
	"net/url"
	"reflect"
	"strings"
)

// fields are the names that a rule can use.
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
	Hour        int            `expr:"hour"`
	Weekday     string         `expr:"weekday"`

	Has func(value any, phrase string) bool `expr:"has"`
	Is  func(value any, name string) bool   `expr:"is"`
}

func newFields(in Input) *fields {
	alert, seen := in.Alert, folded{}
	attributes := make(map[string]any, len(alert.Attributes))
	for name, value := range alert.Attributes {
		attributes[name] = value.Plain()
	}
	return &fields{
		Title: alert.Title, Summary: alert.Summary, URL: alert.URL, Host: hostOf(alert.URL),
		Author: alert.Author(), Authors: alert.Authors, Tags: alert.Tags,
		Source: alert.SourceTitle, SourceID: alert.Source, Topics: in.Topics,
		Attributes: attributes, Operational: alert.Operational,
		Hour: in.Local.Hour(), Weekday: strings.ToLower(in.Local.Weekday().String()),
		Has: seen.has, Is: seen.is,
	}
}

// fieldNames lists the fields, without the functions.
func fieldNames() []string {
	var names []string
	for field := range reflect.TypeFor[fields]().Fields() {
		if field.Type.Kind() != reflect.Func {
			names = append(names, field.Tag.Get("expr"))
		}
	}
	return names
}

// hostOf returns a link's host in lower case, without port or "www.".
func hostOf(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return ""
	}
	return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.")
}
