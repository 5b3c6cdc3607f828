// Package config reads and writes the YAML file that holds a wire.Config. The server does the planning and the
// applying; this package knows only YAML, and on which line each part of a configuration was written.
package config

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"feedme/shared/wire"
)

// File is a configuration as it was read.
type File struct {
	Config wire.Config
	// places has each value by its place, such as config.feeds[2].topics.
	places map[string]place
}

// place is a value of the file, with the line on which it or its key starts.
type place struct {
	node *yaml.Node
	line int
}

// Read decodes a file. If that has mistakes, the error is Mistakes.
func Read(content []byte) (File, error) {
	content, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), content) // it replaces what it cannot read
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return !utf8.ValidString(line) }); i >= 0 {
		return File{}, Mistakes{{i + 1, "this is not UTF-8; save the file as UTF-8"}}
	}
	root, err := oneDocument(lines)
	if err != nil {
		return File{}, err
	}

	file := File{places: map[string]place{}}
	expandShortForms(root)
	indexPlaces(file.places, "config", root, root.Line)
	mistakes := slices.Concat(
		unknownFields(lines),
		misreadText(file.places, lines),
		wrongValues(root.Decode(&file.Config)),
	)
	if len(mistakes) == 0 {
		mistakes = misreadNumbers(file)
	}
	if len(mistakes) > 0 {
		return File{}, mistakes
	}
	return file, nil
}

func oneDocument(lines []string) (*yaml.Node, error) {
	found, err := documents(lines)
	switch {
	case err != nil:
		return nil, Mistakes{syntaxMistake(lines, err)}
	case len(found) == 0:
		return nil, Mistakes{{1, `the file is empty; "feedme export config" writes one to start from`}}
	case len(found) > 1:
		return nil, Mistakes{{found[1].Line, "a second document starts here; remove the --- and join the two"}}
	}
	return found[0], nil
}

func newDecoder(lines []string) *yaml.Decoder {
	return yaml.NewDecoder(strings.NewReader(strings.Join(lines, "\n")))
}

// documents returns those that are not empty.
func documents(lines []string) ([]*yaml.Node, error) {
	decoder := newDecoder(lines)
	var found []*yaml.Node
	for {
		var document yaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return found, nil
		}
		if err != nil {
			return nil, err
		}
		if !isNull(document.Content[0]) {
			found = append(found, document.Content[0])
		}
	}
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// unknownFields decodes the text in the library's strict mode, which a tree of nodes does not have.
func unknownFields(lines []string) Mistakes {
	decoder := newDecoder(lines)
	decoder.KnownFields(true)
	var mistakes Mistakes
	for range maxDocuments {
		err := decoder.Decode(&wire.Config{})
		if errors.Is(err, io.EOF) {
			break
		}
		mistakes = append(mistakes, unknownFieldsIn(err)...)
	}
	return mistakes
}

// maxDocuments allows for empty documents before the one that counts.
const maxDocuments = 100

// indexPlaces notes a value and all that it holds. It does not follow aliases, whose values are noted where they
// were written.
func indexPlaces(places map[string]place, at string, node *yaml.Node, line int) {
	places[at] = place{node: node, line: line}
	for key, value := range pairs(node) {
		indexPlaces(places, at+"."+key.Value, value, key.Line)
	}
	if node.Kind == yaml.SequenceNode {
		for i, member := range node.Content {
			indexPlaces(places, fmt.Sprintf("%s[%d]", at, i), member, member.Line)
		}
	}
}

// pairs yields the keys and values of a mapping, and nothing for any other node.
func pairs(node *yaml.Node) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode {
			return
		}
		for pair := range slices.Chunk(node.Content, 2) {
			if !yield(pair[0], pair[1]) {
				return
			}
		}
	}
}

// fileNames turns the API's names for an entry's fields into the file's, where they differ.
var fileNames = strings.NewReplacer("].destinations", "].to", "].credentials", "]")

// Line returns the line of a place that the API names, or of the nearest thing around it. It is 0 if there is none.
func (f File) Line(at string) int {
	at = fileNames.Replace(at)
	for at != "" {
		if found, ok := f.places[at]; ok {
			return found.line
		}
		at = at[:max(strings.LastIndexAny(at, ".["), 0)]
	}
	return 0
}

// Locate gives the mistakes that the server found their lines.
func (f File) Locate(found wire.Mistakes) Mistakes {
	mistakes := make(Mistakes, len(found))
	for i, mistake := range found {
		mistakes[i] = Mistake{Line: f.Line(mistake.At), Text: mistake.Text}
	}
	return mistakes
}
