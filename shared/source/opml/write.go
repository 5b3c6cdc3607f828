package opml

import (
	"cmp"
	"encoding/xml"
	"io"
	"maps"
	"slices"
)

type outline struct {
	Text     string    `xml:"text,attr"`
	Title    string    `xml:"title,attr,omitempty"`
	Type     string    `xml:"type,attr,omitempty"`
	URL      string    `xml:"xmlUrl,attr,omitempty"`
	Private  bool      `xml:"private,attr,omitempty"`
	Outlines []outline `xml:"outline"`
}

// Write writes feeds as OPML 2.0, with a folder for each topic. A feed is listed in each of its folders.
func Write(w io.Writer, title string, feeds []Feed) error {
	file := struct {
		XMLName xml.Name `xml:"opml"`
		Version string   `xml:"version,attr"`
		Title   string   `xml:"head>title"`
		Body    struct {
			Outlines []outline `xml:"outline"`
		} `xml:"body"`
	}{Version: "2.0", Title: title}

	folders := map[string][]outline{}
	for _, f := range feeds {
		entry := outline{Text: cmp.Or(f.Title, f.URL), Title: f.Title, Type: "rss", URL: f.URL, Private: f.Private}
		if len(f.Topics) == 0 {
			file.Body.Outlines = append(file.Body.Outlines, entry)
		}
		for _, topic := range f.Topics {
			folders[topic] = append(folders[topic], entry)
		}
	}
	for _, topic := range slices.Sorted(maps.Keys(folders)) {
		file.Body.Outlines = append(file.Body.Outlines, outline{Text: topic, Title: topic, Outlines: folders[topic]})
	}

	encoded, err := xml.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(encoded)+"\n")
	return err
}
