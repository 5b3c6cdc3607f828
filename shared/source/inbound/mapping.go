package inbound

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
)

// mappingPart is one of a mapping's expressions, and where its value goes.
type mappingPart struct {
	name, source string
	value        *string
}

func partsOf(mapping domain.Mapping, into *Pushed) []mappingPart {
	return []mappingPart{
		{"title", mapping.Title, &into.Alert.Title},
		{"summary", mapping.Summary, &into.Alert.Summary},
		{"url", mapping.URL, &into.Alert.URL},
		{"id", mapping.ID, &into.Key},
	}
}

func compileMapping(source string) (rule.Expression, error) {
	return rule.CompileExpression(source, map[string]any{"body": map[string]any{}})
}

// CheckMapping returns domain.ErrInvalid, naming the part at fault, if a mapping cannot be saved.
func CheckMapping(mapping domain.Mapping) error {
	if mapping.Title == "" && mapping != (domain.Mapping{}) {
		return domain.ErrInvalid.Errorf("give an expression for the title too, such as body.name")
	}
	for _, part := range partsOf(mapping, &Pushed{}) {
		if part.source == "" {
			continue
		}
		if _, err := compileMapping(part.source); err != nil {
			return domain.ErrInvalid.Errorf("%s: %v", part.name, err)
		}
	}
	return nil
}

// MappingWarnings names each expression that gave nothing for one of the alerts that a mapping made. Such an alert
// is still accepted, so a mistyped field would otherwise go unnoticed.
func MappingWarnings(mapping domain.Mapping, alerts []Pushed) []string {
	var warnings []string
	for _, alert := range alerts {
		for _, part := range partsOf(mapping, &alert) {
			gaveNothing := *part.value == "" || strings.Contains(*part.value, missingText)
			warning := fmt.Sprintf("The expression for the %s, %s, finds nothing usable in the request.", part.name, part.source)
			if part.source != "" && gaveNothing && !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// missingText is what string() makes of a field that is missing or null.
const missingText = "<nil>"

// readsMissing finds such a field in a result. A list, a map and toJSON() write it as null, and every other
// use of it fails, unless the expression supplies a default.
var readsMissing = regexp.MustCompile(`(?i)` + missingText + `|\bnull\b`)

// mappedAlert reads a JSON object by an inbox's own expressions. All of its fields become attributes.
func mappedAlert(raw json.RawMessage, mapping domain.Mapping) (Pushed, error) {
	fields := objectOf(raw)
	if fields == nil {
		return Pushed{}, errors.New("it must be an object")
	}
	variables := map[string]any{"body": expressionValue(raw)}
	pushed := Pushed{Alert: domain.Alert{Attributes: map[string]domain.Value{}}}
	for _, part := range partsOf(mapping, &pushed) {
		if part.source == "" {
			continue
		}
		value, err := evaluate(part.source, variables)
		// Only a title is needed: a sender may leave out what the other parts read.
		if err != nil && part.name == "title" {
			return Pushed{}, fmt.Errorf("the inbox's expression for the title fails %w", err)
		}
		*part.value = value
	}
	if text.Line(pushed.Alert.Title) == "" {
		return Pushed{}, fmt.Errorf("the inbox's expression for the title, %s, finds nothing in it", mapping.Title)
	}
	if readsMissing.MatchString(pushed.Key) { // all bodies without the field would pass for repeats of the first
		pushed.Key = ""
	}
	addAttributes(pushed.Alert.Attributes, fields)
	return pushed, nil
}

func evaluate(source string, variables map[string]any) (string, error) {
	expression, err := compileMapping(source)
	if err != nil {
		return "", err
	}
	value, err := expression.Run(variables)
	if err != nil {
		return "", err
	}
	encoded, err := json.Marshal(value)
	return scalarText(encoded), err
}

// expressionValue decodes JSON for an expression. Whole numbers stay whole, so that a long id keeps its digits.
func expressionValue(raw json.RawMessage) any {
	decoder := json.NewDecoder(strings.NewReader(string(raw)))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // the syntax has been checked
	return withNumbers(value)
}

func withNumbers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = withNumbers(member)
		}
	case []any:
		for i, member := range value {
			value[i] = withNumbers(member)
		}
	case json.Number:
		if whole, err := strconv.Atoi(value.String()); err == nil {
			return whole
		}
		if fraction, err := value.Float64(); err == nil && strings.ContainsAny(value.String(), ".eE") {
			return fraction
		}
		return value.String()
	}
	return value
}
