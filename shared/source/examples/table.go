package examples

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/markup"
)

// The headings of the columns that are read, best first. The tags are those of Web of Science and of RIS.
var (
	titleHeadings = headings("article title, document title, item title, paper title, primary title, title, titles, " +
		"headline, ti, t1, titel, titre, título, titolo, tytuł, заголовок, название, 标题, 题名, タイトル, 제목")
	summaryHeadings = headings("abstract, abstract note, summary, excerpt, description, ab, n2, " +
		"zusammenfassung, résumé, resumen, resumo, аннотация, 摘要")
	linkHeadings = headings("url, link, article url, document url, permalink, ur")
	doiHeadings  = headings("doi, item doi, di")
	// containers are what a column such as "Journal Title" names in place of the entry.
	containers = strings.Fields("journal source publication series conference feed category short secondary job")
)

func headings(list string) []string {
	all := strings.Split(list, ",")
	for i, written := range all {
		all[i] = heading(written)
	}
	return all
}

// heading makes "Article Title", "article_title" and "ArticleTitle" the same.
func heading(cell string) string { return strings.Join(text.Words(cell), "") }

// column returns the place of the best of some headings in a row, or -1.
func column(row, wanted []string) int {
	found := make([]string, len(row))
	for i, cell := range row {
		found[i] = heading(cell)
	}
	for _, name := range wanted {
		if i := slices.Index(found, name); i >= 0 {
			return i
		}
	}
	return -1
}

// titleColumn also takes a heading like "Post title", if there is no better one.
func titleColumn(row []string) int {
	if i := column(row, titleHeadings); i >= 0 {
		return i
	}
	return slices.IndexFunc(row, func(cell string) bool {
		words := text.Words(cell)
		return len(words) == 2 && words[1] == "title" && !slices.Contains(containers, words[0])
	})
}

const separators = "\t,;|"

// A table is CSV, or the like with another separator, that has a column of titles.
type table struct {
	separator rune
	header    []string
	// above counts the lines before the header, such as a caption or a spreadsheet's "sep=;".
	above int
}

// findTable looks for a header among the first lines of a file.
func findTable(content string) (table, bool) {
	const mostAbove = 20
	lines := strings.Split(opening(content), "\n")
	for above, line := range lines[:min(len(lines), mostAbove)] {
		for _, separator := range separators {
			t := table{separator: separator, above: above}
			t.header, _ = t.rows(line).Read()
			if len(t.header) < 2 || titleColumn(t.header) < 0 {
				continue
			}
			maybeSentence := strings.Contains(line, string(separator)+" ") // such as "Title, and what it means"
			if !maybeSentence || t.fits(strings.Join(lines[above+1:], "\n")) {
				return t, true
			}
		}
	}
	return table{}, false
}

// fits reports whether a text has rows, and the first few are as wide as the header.
func (t table) fits(content string) bool {
	const enough = 5
	rows := t.rows(content)
	for i := range enough {
		row, err := rows.Read()
		if err != nil {
			return i > 0
		}
		if len(row) != len(t.header) {
			return false
		}
	}
	return true
}

func (t table) rows(content string) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(content))
	rows.Comma = t.separator
	rows.FieldsPerRecord = -1
	rows.LazyQuotes = true                      // for ="0012", by which exports keep a spreadsheet from dropping zeros
	rows.TrimLeadingSpace = t.separator != '\t' // it would take an empty cell's tab for space
	return rows
}

func (t table) read(content string, c *collector) error {
	const maxCells = 500 * domain.MaxExamples // each takes memory, however short it is
	if strings.Count(content, string(t.separator)) > maxCells {
		return domain.ErrTooLarge.Errorf("the table has too many cells; keep only the titles, abstracts and links")
	}
	for range t.above + 1 {
		_, content, _ = strings.Cut(content, "\n")
	}
	if t.separator == '\t' {
		content = quoteLooseCells(content)
	}
	title := titleColumn(t.header)
	summary := column(t.header, summaryHeadings)
	link := column(t.header, linkHeadings)
	doi := column(t.header, doiHeadings)
	for rows := t.rows(content); ; {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return domain.ErrInvalid.Errorf("the table cannot be read (%v); export it again", err)
		}
		switch {
		case len(text.Words(text.Shorten(strings.Join(row, ""), 200))) == 0, slices.Equal(row, t.header):
			err = c.count()
		case t.isBroken(row):
			line, _ := rows.FieldPos(0)
			err = c.leaveOut(func() string {
				return fmt.Sprintf("the row on line %d does not fit the columns; check its quotation marks", t.above+1+line)
			})
		default:
			err = c.add(entry{
				title:   markup.Loose(cell(row, title)),
				summary: markup.Loose(cell(row, summary)),
				url:     cmp.Or(cell(row, link), doiURL(cell(row, doi))),
			})
		}
		if err != nil {
			return err
		}
	}
}

// isBroken reports whether a row has cells beyond the header's, or a quotation mark that ran on into later rows.
func (t table) isBroken(row []string) bool {
	if len(row) < len(t.header) {
		return strings.Contains(row[len(row)-1], "\n")
	}
	return strings.TrimSpace(strings.Join(row[len(t.header):], "")) != ""
}

// looseCell is a cell that only begins with a quotation, as in `"Smart" cities`.
var looseCell = regexp.MustCompile(`(?m)(^|\t)("[^"\t\n]+"[^"\t\n][^\t\n]*)`)

// quoteLooseCells protects such cells. Programs that separate by tabs often quote nothing.
func quoteLooseCells(content string) string {
	if !strings.Contains(content, `"`) {
		return content
	}
	return looseCell.ReplaceAllStringFunc(content, func(match string) string {
		start := strings.IndexByte(match, '"')
		return match[:start] + `"` + strings.ReplaceAll(match[start:], `"`, `""`) + `"`
	})
}

// cell returns "" for a column that the row or the table lacks.
func cell(row []string, column int) string {
	if column < 0 || column >= len(row) {
		return ""
	}
	value := strings.TrimSpace(row[column])
	if value == "[No abstract available]" { // Scopus
		return ""
	}
	return value
}
