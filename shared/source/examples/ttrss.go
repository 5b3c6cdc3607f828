package examples

import (
	"encoding/xml"
	"io"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/markup"
)

// readTinyTinyXML reads what the import_export plugin of Tiny Tiny RSS writes: starred and archived articles.
func readTinyTinyXML(content string, c *collector) error {
	decoder := xml.NewDecoder(strings.NewReader(strings.Map(spaceForControl, content)))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	for {
		token, err := decoder.Token()
		if err != nil { // the plugin leaves out </articles> when its last batch is full
			return nil
		}
		start, isStart := token.(xml.StartElement)
		if !isStart || start.Name.Local != "article" {
			continue
		}
		var article struct {
			Title   string `xml:"title"`
			Content string `xml:"content"`
			Link    string `xml:"link"`
			Marked  string `xml:"marked"`
		}
		if err := decoder.DecodeElement(&article, &start); err != nil {
			return domain.ErrInvalid.Errorf("the file is cut short or damaged (%v); export it again", err)
		}
		if meansNo(article.Marked) {
			continue
		}
		err = c.add(entry{title: markup.Loose(article.Title), summary: markup.Plain(article.Content), url: article.Link})
		if err != nil {
			return err
		}
	}
}

// spaceForControl replaces the characters that articles have and XML forbids.
func spaceForControl(r rune) rune {
	if r < ' ' && r != '\n' {
		return ' '
	}
	return r
}

// meansNo knows how JSON, MySQL and PostgreSQL write false.
func meansNo(flag string) bool {
	flag = strings.Trim(flag, `" `)
	return flag == "false" || flag == "f" || flag == "0" || flag == "0.0"
}
