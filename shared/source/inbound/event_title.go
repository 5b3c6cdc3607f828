package inbound

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
)

// Each service names an event's fields in its own way: build-status, lastStatus, TrainingJobStatus. The words in
// those names say which field holds the thing and which its state, so no service needs an entry of its own.

var nameWord = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

// wordsOf splits a name such as "jobName" or "build-status" into words in lower case.
func wordsOf(name string) []string {
	return strings.Fields(strings.ToLower(strings.Join(nameWord.FindAllString(name, -1), " ")))
}

// A label is a field of an event whose value is short enough for a title.
type label struct {
	words  []string // of its name; at least one
	nested bool
	value  string
}

func (l label) is(name string) bool { return strings.Join(l.words, " ") == name }

func (l label) hasAny(words []string) bool {
	return slices.ContainsFunc(l.words, func(word string) bool { return slices.Contains(words, word) })
}

// labelsOf returns the labels among an event's fields and their children, in the order of their names.
func labelsOf(attributes map[string]domain.Value) []label {
	const longest = 100
	var labels []label
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		found := label{words: wordsOf(name), nested: strings.Contains(name, "."), value: attributes[name].Text}
		if len(found.words) > 0 && strings.Count(name, ".") <= 1 && found.value != "" && len(found.value) <= longest {
			labels = append(labels, found)
		}
	}
	return labels
}

var (
	stateWords   = strings.Fields("state status result outcome")
	presentWords = strings.Fields("new current last")
	notPresent   = strings.Fields("previous prev prior old from desired target")
)

// isState also takes names like statusCode and state.value.
func (l label) isState() bool {
	words := l.words
	if last := len(words) - 1; last > 0 && slices.Contains([]string{"code", "value", "name"}, words[last]) {
		words = words[:last]
	}
	return slices.Contains(stateWords, words[len(words)-1]) && !l.hasAny(notPresent)
}

// stateRank is lowest for the label most likely to be the state of the thing itself, and not of a part of it.
func (l label) stateRank(kind []string) int {
	switch {
	case l.nested:
		return 3
	case len(l.words) == 1 || l.hasAny(presentWords):
		return 0
	case slices.Contains(kind, l.words[0]):
		return 1
	}
	return 2
}

// newState returns the state that an event reports or, failing that, the name of what happened.
func newState(kind string, labels []label) string {
	states := slices.DeleteFunc(slices.Clone(labels), func(l label) bool { return !l.isState() })
	if len(states) > 0 {
		kindWords := wordsOf(kind)
		return slices.MinFunc(states, func(a, b label) int { return a.stateRank(kindWords) - b.stateRank(kindWords) }).value
	}
	if i := slices.IndexFunc(labels, func(l label) bool { return l.is("event name") }); i >= 0 {
		return labels[i].value
	}
	return ""
}

// runID is the UUID or hash that tells one run of a thing from the next, and means nothing to a reader.
var runID = regexp.MustCompile(`[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}`)

// thingOf names what an EventBridge event is about, by its first resource and by the fields that its kind
// mentions, such as jobName in a "Glue Job State Change".
func thingOf(kind, resource string, labels []label) string {
	kindWords := wordsOf(kind)
	thing := resourceName(resource)
	anyName := ""
	for _, l := range labels {
		if l.hasAny(stateWords) || l.is("event name") || runID.MatchString(l.value) {
			continue
		}
		last := l.words[len(l.words)-1]
		isName := last == "name"
		if isName && anyName == "" {
			anyName = l.value
		}
		mentioned := slices.Contains(kindWords, last) || isName && slices.Contains(kindWords, l.words[0])
		namesThing := !l.nested && (mentioned || l.is("name") || l.is("group"))
		if namesThing && !strings.Contains(thing, l.value) {
			thing = joinParts(" ", thing, l.value)
		}
	}
	return cmp.Or(thing, anyName, lastPart(resource))
}

// resourceName returns "shop" for arn:aws:codebuild:REGION:ACCOUNT:build/shop:UUID.
func resourceName(resource string) string {
	const arnFields = 6
	arn := strings.SplitN(resource, ":", arnFields)
	if len(arn) < arnFields {
		return resource
	}
	parts := strings.FieldsFunc(arn[arnFields-1], func(r rune) bool { return r == ':' || r == '/' })
	if len(parts) > 1 {
		parts = parts[1:] // the type of the resource
	}
	return strings.Join(slices.DeleteFunc(parts, runID.MatchString), "/")
}
