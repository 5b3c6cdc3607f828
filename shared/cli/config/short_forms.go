package config

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

var (
	// entryFields has, for the sections whose entries may be one word, the field that the word is.
	entryFields = map[string]string{"feeds": "url", "inboxes": "name"}
	// listFields take a list of names.
	listFields = []string{"to", "topics", "words", "authors"}
	// choiceFields take one of a few words.
	choiceFields = []string{"kind", "mode", "timing", "action", "priority"}
	// openFields have keys that the user chooses, which must not be taken for any of the above.
	openFields = []string{"lists", "headers"}
)

// expandShortForms rewrites what people type for short: an entry of one word, a list without brackets, a choice
// with a capital, and a dash with nothing after it.
func expandShortForms(node *yaml.Node) {
	if node.Kind == yaml.SequenceNode {
		node.Content = slices.DeleteFunc(node.Content, isNull)
		for _, member := range node.Content {
			expandShortForms(member)
		}
	}
	for key, value := range pairs(node) {
		if slices.Contains(openFields, key.Value) {
			continue
		}
		expandShortForms(value)
		isWord := value.Kind == yaml.ScalarNode && !isNull(value)
		switch {
		case isWord && slices.Contains(choiceFields, key.Value):
			value.Value = strings.ToLower(value.Value)
		case isWord && slices.Contains(listFields, key.Value):
			*value = listOf(value)
		case value.Kind == yaml.SequenceNode && entryFields[key.Value] != "":
			expandEntries(value.Content, entryFields[key.Value])
		}
	}
}

// listOf splits a value at its commas.
func listOf(value *yaml.Node) yaml.Node {
	list := yaml.Node{Kind: yaml.SequenceNode, Line: value.Line}
	for name := range strings.SplitSeq(value.Value, ",") {
		member := yaml.Node{Line: value.Line, Column: value.Column}
		member.SetString(strings.TrimSpace(name))
		if member.Value != "" {
			list.Content = append(list.Content, &member)
		}
	}
	return list
}

func expandEntries(entries []*yaml.Node, field string) {
	for i, entry := range entries {
		if entry.Kind == yaml.ScalarNode {
			key := &yaml.Node{Kind: yaml.ScalarNode, Value: field, Line: entry.Line}
			entries[i] = &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{key, entry}, Line: entry.Line}
		}
	}
}
