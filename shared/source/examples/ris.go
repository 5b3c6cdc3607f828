package examples

import (
	"cmp"
	"regexp"
	"strings"

	"feedme/shared/source/markup"
)

// risField matches "TI  - text". Programs differ in the spaces and the dash, and PubMed's tags have up to four letters.
var risField = regexp.MustCompile(`^\s?([A-Z][A-Z0-9] +|[A-Z]{3} |[A-Z]{4})[-–—](?: (.*))?$`)

// readRIS reads RIS, and the .nbib of PubMed and of ERIC, which is nearly the same.
func readRIS(content string, c *collector) error {
	var record risFields // nil between records
	var tag string
	for line := range strings.SplitSeq(content, "\n") {
		field := risField.FindStringSubmatch(line)
		if field != nil {
			tag = strings.TrimSpace(field[1])
			line = field[2]
		}
		begins := field != nil && (tag == "TY" || tag == "PMID" || tag == "OWN" && strings.TrimSpace(line) == "ERIC")
		if begins || tag == "ER" {
			if err := record.addTo(c); err != nil {
				return err
			}
			record = nil
		}
		if begins {
			record = risFields{}
		}
		if record != nil { // a line without a tag goes on with the field before it
			record[tag] = append(record[tag], line)
		}
	}
	return record.addTo(c)
}

// risFields has the lines of each tag of a record.
type risFields map[string][]string

func (r risFields) addTo(c *collector) error {
	if r == nil {
		return nil
	}
	return c.add(entry{
		title:   cmp.Or(r.text("TI"), r.text("T1"), r.text("CT"), r.text("BT")),
		summary: cmp.Or(r.text("AB"), r.text("N2")),
		url:     cmp.Or(r.first("UR"), doiURL(r.first("DO")), r.first("LID")), // the last is a link only in ERIC
	})
}

// text removes the tags, such as <i> and <sub>, that publishers leave in titles and abstracts.
func (r risFields) text(tag string) string {
	return strings.TrimSpace(markup.Loose(strings.Join(r[tag], " ")))
}

func (r risFields) first(tag string) string {
	if len(r[tag]) == 0 {
		return ""
	}
	return strings.TrimSpace(r[tag][0])
}
