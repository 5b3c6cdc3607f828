package cli

import (
	"fmt"
	"io"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"feedme/shared/internal/text"
)

// showTable reports things as a table, or says empty if there are none. Header has the columns' names,
// between tabs. One that ends in * may be cut short to fit the terminal.
func showTable[T any](s *session, things []T, empty, header string, row func(T) []any) error {
	return report(s, things, func([]T) {
		if len(things) == 0 {
			s.note("%s", empty)
		}
		printTable(s.console, things, header, row)
	})
}

// printTable is showTable for a part of a longer answer.
func printTable[T any](con *console, things []T, header string, row func(T) []any) {
	if len(things) == 0 {
		return
	}
	rows := [][]string{strings.Split(header, "\t")}
	for _, thing := range things {
		var cells []string
		for _, value := range row(thing) {
			cells = append(cells, cell(value))
		}
		rows = append(rows, cells)
	}
	writeTable(con.out, terminalWidth(con.out), rows)
}

func cell(value any) string {
	switch v := value.(type) {
	case time.Time:
		if v.IsZero() {
			return ""
		}
		return v.Local().Format("2006-01-02 15:04")
	case []string:
		return text.Line(strings.Join(v, ", "))
	case bool:
		return map[bool]string{true: "yes", false: "no"}[v]
	}
	return text.Line(fmt.Sprint(value))
}

const (
	columnGap       = 2
	narrowestColumn = 8
)

// column is the layout of one column. One of no width is left out.
type column struct {
	width int
	// elastic says that its cells may be cut short.
	elastic bool
}

// writeTable writes rows, of which the first has the headings. It leaves out the columns that are empty, and fits
// the rest to a width unless that is zero.
func writeTable(w io.Writer, width int, rows [][]string) {
	columns := measureColumns(rows)
	if width > 0 {
		shrinkColumns(columns, width)
	}
	var table strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, content := range row {
			if columns[i].width == 0 {
				continue
			}
			content = cutToWidth(content, columns[i].width)
			padding := max(0, columns[i].width-widthOf(content)) + columnGap
			line.WriteString(content + strings.Repeat(" ", padding))
		}
		table.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	fmt.Fprint(w, table.String())
}

// measureColumns also takes the * off the headings of the elastic columns.
func measureColumns(rows [][]string) []column {
	headings := rows[0]
	columns := make([]column, len(headings))
	for i := range columns {
		headings[i], columns[i].elastic = strings.CutSuffix(headings[i], "*")
		for _, row := range rows[1:] {
			columns[i].width = max(columns[i].width, widthOf(row[i]))
		}
		if columns[i].width > 0 {
			columns[i].width = max(columns[i].width, len(headings[i]))
		}
	}
	return columns
}

// shrinkColumns narrows the widest elastic column, a cell at a time, until the table fits or none can give more.
func shrinkColumns(columns []column, width int) {
	total := -columnGap
	for _, c := range columns {
		if c.width > 0 {
			total += c.width + columnGap
		}
	}
	weighted := func(i int) int {
		if i == len(columns)-1 {
			return columns[i].width / 3 // the last column is the one that people read
		}
		return columns[i].width
	}
	for range total - width {
		widest := -1
		for i, c := range columns {
			canGive := c.elastic && c.width > narrowestColumn
			if canGive && (widest < 0 || weighted(i) > weighted(widest)) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		columns[widest].width--
	}
}

func cutToWidth(s string, width int) string {
	if widthOf(s) <= width {
		return s
	}
	characters := uniseg.NewGraphemes(s)
	for characters.Next() && characters.Width() < width {
		width -= characters.Width()
	}
	end, _ := characters.Positions()
	return s[:end] + "…"
}

// widthOf is the cells that a line takes in a terminal. Finding its characters is slow, and ASCII needs none of that.
func widthOf(line string) int {
	if utf8.RuneCountInString(line) == len(line) {
		return len(line)
	}
	return uniseg.StringWidth(line)
}
