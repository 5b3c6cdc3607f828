package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"feedme/shared/internal/text"
)

// Mistake is something in a file that its author must mend.
type Mistake struct {
	Line int
	Text string
}

// Mistakes is an error with a line for each of them.
type Mistakes []Mistake

func (m Mistakes) Error() string {
	const maxShown = 20
	sorted := slices.SortedStableFunc(slices.Values(m), func(a, b Mistake) int { return a.Line - b.Line })
	sorted = slices.Compact(sorted)
	var lines []string
	for _, mistake := range sorted[:min(len(sorted), maxShown)] {
		lines = append(lines, fmt.Sprintf("line %d: %s", max(mistake.Line, 1), mistake.Text))
	}
	if len(sorted) > maxShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(sorted)-maxShown))
	}
	return strings.Join(lines, "\n")
}

// The YAML library reports in text, names Go's types, and quotes the start of a value that may be a secret. These
// patterns pick out what to say instead.
var (
	atLine       = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	unknownField = regexp.MustCompile(`(?s)^field (.*) not found in type`)
	wrongType    = regexp.MustCompile(`(?s)^cannot unmarshal .* into (\S+)$`)
)

// reported splits an error of the library into its messages.
func reported(err error) Mistakes {
	if err == nil {
		return nil
	}
	messages := []string{err.Error()}
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		messages = several.Errors
	}
	mistakes := make(Mistakes, len(messages))
	for i, message := range messages {
		parts := atLine.FindStringSubmatch(message)
		line, _ := strconv.Atoi(parts[1]) // zero if it names none
		mistakes[i] = Mistake{Line: line, Text: parts[2]}
	}
	return mistakes
}

func unknownFieldsIn(err error) Mistakes {
	var mistakes Mistakes
	for _, mistake := range reported(err) {
		if match := unknownField.FindStringSubmatch(mistake.Text); match != nil {
			mistake.Text = fmt.Sprintf("there is no field %q here; check its spelling and its indentation",
				text.Shorten(match[1], 40))
			mistakes = append(mistakes, mistake)
		}
	}
	return mistakes
}

func wrongValues(err error) Mistakes {
	mistakes := reported(err)
	for i, mistake := range mistakes {
		if match := wrongType.FindStringSubmatch(mistake.Text); match != nil {
			mistakes[i].Text = "this must be " + describeType(match[1])
		}
	}
	return mistakes
}

func describeType(goType string) string {
	switch {
	case goType == "bool":
		return "true or false"
	case strings.HasPrefix(goType, "int"):
		return wholeNumber
	case strings.HasPrefix(goType, "float"):
		return "a number, such as 0.05 for 5%"
	case strings.HasPrefix(goType, "[]"):
		return `a list, with "- " before each entry`
	case goType == "string":
		return "one value; put it in single quotes if it has brackets or a colon"
	case strings.HasPrefix(goType, "wire."), strings.HasPrefix(goType, "map["):
		return "a set of fields, each written as NAME: VALUE"
	default:
		return `written as "feedme export config" writes it`
	}
}

const wholeNumber = "a whole number, in digits only and with no zero in front"

// misreadText finds values that are valid YAML, but do not read as the text that their author meant. A rule that
// starts with "! " would lose its negation.
func misreadText(places map[string]place, lines []string) Mistakes {
	var mistakes Mistakes
	for _, p := range places {
		node := p.node
		if node.Kind != yaml.ScalarNode {
			continue
		}
		cutInQuotes := node.Style == 0 && node.LineComment != "" && strings.Count(node.Value, `"`)%2 == 1
		switch {
		case startsWithTag(node, lines):
			mistakes = append(mistakes, Mistake{node.Line,
				"YAML does not read a ! at the start of a value as text; put the whole value in single quotes"})
		case cutInQuotes:
			mistakes = append(mistakes, Mistake{node.Line,
				"YAML reads the # as the start of a comment; put the whole value in single quotes"})
		}
	}
	return mistakes
}

// startsWithTag looks at the text, since the library keeps no trace of a lone "!".
func startsWithTag(node *yaml.Node, lines []string) bool {
	if node.Line < 1 || node.Line > len(lines) || !strings.Contains(lines[node.Line-1], "!") {
		return false
	}
	characters := []rune(lines[node.Line-1])
	written := string(characters[min(node.Column-1, len(characters)):])
	return strings.HasPrefix(written, "!") && !strings.HasPrefix(written, "!!")
}

// misreadNumbers finds numbers that JSON cannot carry, such as .inf, and whole numbers that were not read as
// written: the library makes 1 of 1.5, and 24 of 030.
func misreadNumbers(file File) Mistakes {
	var decoded yaml.Node
	if err := decoded.Encode(file.Config); err != nil {
		return reported(err)
	}
	read := map[string]place{}
	indexPlaces(read, "config", &decoded, 0)
	var mistakes Mistakes
	for at, written := range file.places {
		value := read[at].node
		if value != nil && value.ShortTag() == "!!float" && !json.Valid([]byte(value.Value)) {
			mistakes = append(mistakes, Mistake{written.line, "this must be " + describeType("float64")})
		}
		if value == nil || value.ShortTag() != "!!int" || written.node.Kind != yaml.ScalarNode {
			continue
		}
		meant, err := strconv.ParseFloat(written.node.Value, 64)
		if got, _ := strconv.ParseFloat(value.Value, 64); err == nil && meant != got {
			mistakes = append(mistakes, Mistake{written.line, "this must be " + wholeNumber})
		}
	}
	return mistakes
}

// syntaxMistake finds the line at which the file starts to fail as it does. The library names the one
// where the block began, which may be hundreds of lines earlier.
func syntaxMistake(lines []string, err error) Mistake {
	problem := reported(err)[0].Text
	i := sort.Search(len(lines)-1, func(i int) bool {
		_, err := documents(lines[:i+1])
		return err != nil && reported(err)[0].Text == problem
	})
	// A no-break space makes its line read as text, and it is the next one that fails.
	for j := max(i-1, 0); j <= i; j++ {
		if strings.HasPrefix(strings.TrimLeft(lines[j], " "), "\u00a0") || strings.Contains(lines[j], ":\u00a0") {
			return Mistake{j + 1, "this line has a no-break space, as web pages do; type a plain space in its place"}
		}
	}
	switch line := strings.TrimLeft(lines[i], " "); {
	case strings.HasPrefix(line, "\t"):
		return Mistake{i + 1, "YAML is indented with spaces, and this line has a tab"}
	case strings.HasPrefix(line, "```"):
		return Mistake{i + 1, "this is a Markdown fence; remove it"}
	}
	const advice = "check the indentation, and put a value that has a colon or starts with a symbol in single quotes"
	return Mistake{i + 1, problem + "; " + advice}
}
