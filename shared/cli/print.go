package cli

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"golang.org/x/term"

	"feedme/shared/internal/outbound"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
)

// say prints a line. Its arguments may come from a feed, and cannot drive the terminal or start a line.
func (c *console) say(format string, args ...any) { fmt.Fprintf(c.out, format+"\n", harmless(args)...) }

// note is say for what a script should not find in the output.
func (c *console) note(format string, args ...any) {
	fmt.Fprintf(c.err, format+"\n", harmless(args)...)
}

func harmless(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg.(type) {
		case int, int64, float32, float64:
		default:
			args[i] = text.Line(fmt.Sprint(arg))
		}
	}
	return args
}

func terminal(stream any) (*os.File, bool) {
	file, ok := stream.(*os.File)
	return file, ok && term.IsTerminal(int(file.Fd()))
}

// terminalWidth is zero unless the stream is a terminal.
func terminalWidth(stream any) int {
	file, ok := terminal(stream)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd())) // zero if it is unknown
	return width
}

// field prints a labelled value, unless it is empty.
func (c *console) field(label string, value any) {
	if content := cell(value); content != "" {
		fmt.Fprintf(c.out, "%-14s%s\n", label, content)
	}
}

// section starts a part of an answer, if that has any lines.
func (c *console) section(lines int, heading string) {
	if lines > 0 {
		c.say("\n%s", heading)
	}
}

var plainWord = regexp.MustCompile(`^\w[\w.-]*$`)

// shellWord returns a name that is safe to paste into a command, or else the id.
func shellWord(name, id string) string {
	if plainWord.MatchString(name) {
		return name
	}
	return id
}

// age says in a few characters how long ago a time was.
func age(t time.Time) string {
	switch since := time.Since(t); {
	case t.IsZero():
		return ""
	case since < time.Minute:
		return "now"
	case since < time.Hour:
		return fmt.Sprintf("%dm", since/time.Minute)
	case since < 48*time.Hour:
		return fmt.Sprintf("%dh", since/time.Hour)
	default:
		return fmt.Sprintf("%dd", since/(24*time.Hour))
	}
}

// unless hides the usual value, so that a table shows only what stands out.
func unless[T comparable](value, usual T) string {
	if value == usual {
		return ""
	}
	return cell(value)
}

// withoutSecrets drops the password and the query of an address, which may lack its scheme.
func withoutSecrets(typed string) string {
	address, err := feed.Address(typed)
	if err != nil {
		return "the address"
	}
	return outbound.Mask(address)
}
