package config

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"
)

// documents returns those that are not empty.
func documents(lines []string) (found []*yaml.Node, err error) {
	decoder := yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n")))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case !absent(document.Content[0]):
			found = append(found, document.Content[0])
		}
	}
}

// mistakeOf takes the line from an error of the library, if it has one.
func mistakeOf(err error, line int) Mistake {
	mistake := Mistake{line, strings.TrimPrefix(err.Error(), "yaml: ")}
	if several, ok := errors.AsType[*yaml.TypeError](err); ok {
		mistake.Text = several.Errors[0]
	}
	if _, err := fmt.Sscanf(mistake.Text, "line %d:", &mistake.Line); err == nil {
		_, mistake.Text, _ = strings.Cut(mistake.Text, ": ")
	}
	return mistake
}

// syntaxMistake finds the line at which the file starts to fail as it does. The library names the one
// where the block began, which may be hundreds of lines earlier.
func syntaxMistake(lines []string, err error) Mistake {
	problem := mistakeOf(err, 0).Text
	i := sort.Search(len(lines)-1, func(i int) bool {
		_, err := documents(lines[:i+1])
		return err != nil && mistakeOf(err, 0).Text == problem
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
	return Mistake{i + 1, problem + "; check the indentation, and put a value that has a colon or starts with a symbol in single quotes"}
}
