package cli

import (
	"fmt"
	"io"
	"strings"
	"time"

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

// writeTable leaves out the columns that are empty, and fits the rest to a width unless that is zero.
func writeTable(w io.Writer, width int, rows [][]string) {
	const gap, narrowest = 2, 8
	widths, elastic, total := make([]int, len(rows[0])), make([]bool, len(rows[0])), -gap
	for i := range widths {
		rows[0][i], elastic[i] = strings.CutSuffix(rows[0][i], "*")
		for _, row := range rows[1:] {
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
		if widths[i] > 0 {
			widths[i] = max(widths[i], len(rows[0][i]))
			total += widths[i] + gap
		}
	}
	excess := func(i int) int {
		if i == len(widths)-1 {
			return widths[i] / 3 // the last column is the one that people read
		}
		return widths[i]
	}
	for ; width > 0 && total > width; total-- {
		widest := -1
		for i := range widths {
			if elastic[i] && widths[i] > narrowest && (widest < 0 || excess(i) > excess(widest)) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	for _, row := range rows {
		var line strings.Builder
		for i, content := range row {
			if widths[i] > 0 {
				content = cutToWidth(content, widths[i])
				line.WriteString(content + strings.Repeat(" ", max(0, widths[i]-uniseg.StringWidth(content))+gap))
			}
		}
		fmt.Fprintln(w, strings.TrimRight(line.String(), " "))
	}
}

func cutToWidth(s string, width int) string {
	if uniseg.StringWidth(s) <= width {
		return s
	}
	characters := uniseg.NewGraphemes(s)
	for characters.Next() && characters.Width() < width {
		width -= characters.Width()
	}
	end, _ := characters.Positions()
	return s[:end] + "…"
}
