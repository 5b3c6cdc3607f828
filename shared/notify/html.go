package notify

import (
	"embed"
	"html/template"
	"strings"
)

//go:embed templates/*.html
var templateFiles embed.FS

var templates = template.Must(template.ParseFS(templateFiles, "templates/*.html"))

// entryView is one alert in HTML, for a mail or a feed.
type entryView struct {
	// Section, if set, is a heading to put before the alert.
	Section string
	Title   string
	URL     string
	Byline  string
	Summary []spanView
	Up      string
	Down    string
	// Tellings are the later tellings of the alert's story.
	Tellings []entryView
}

type spanView struct {
	Text string
	URL  string
}

func newEntryView(item Item) entryView {
	view := entryView{Title: item.Title, URL: item.URL, Byline: bylineOf(item), Up: item.Up, Down: item.Down}
	for _, part := range splitLinks(item.Summary) {
		view.Summary = append(view.Summary, spanView{Text: part.text, URL: part.url})
	}
	return view
}

func renderHTML(name string, view any) string {
	var page strings.Builder
	if err := templates.ExecuteTemplate(&page, name, view); err != nil {
		panic(err) // a mistake in the template, since the views hold only strings
	}
	return page.String()
}
