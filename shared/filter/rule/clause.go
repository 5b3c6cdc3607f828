package rule

import (
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// Clause is a condition as the builder has it: that a field has any of some values.
type Clause struct {
	// Field is the Name of one of BuilderFields.
	Field  string
	Values []string
}

// BuilderField is something that the builder can ask about.
type BuilderField struct {
	Name string
	// Phrase continues the sentence "Hold alerts…".
	Phrase string
	// write returns the condition for one or more values.
	write func(values []string) string
}

// The builder's fields whose values are not text to look for.
const (
	// FieldSourceID takes the ids of sources, which a renaming does not change.
	FieldSourceID = "source_id"
	// FieldSourceName takes the names of sources.
	FieldSourceName = "source"
	// FieldList takes the name of one of the user's lists.
	FieldList = "list"
	// FieldHost takes sites, and includes their subdomains.
	FieldHost = "host"
	// FieldCVSS takes one number, the lowest score that matches.
	FieldCVSS = "cvss"
)

// BuilderFields lists what the builder can ask about.
var BuilderFields = []BuilderField{
	{"title", "whose title has", calling("has", "title")},
	{"text", "whose title or summary has", func(values []string) string { return inTitleOrSummary(literalOf(values)) }},
	{"summary", "whose summary has", calling("has", "summary")},
	{FieldList, "that mention something on the list", writeList},
	{"author", "by the author", calling("is", "authors")},
	{"tag", "tagged", calling("is", "tags")},
	{FieldHost, "that link to the site", writeHosts},
	{FieldSourceID, "from the source", writeSourceIDs},
	{FieldSourceName, "from any source named", calling("is", "source")},
	{"topic", "in the topic", calling("is", "topics")},
	{"severity", "whose severity is", calling("is", "attributes.severity")},
	{FieldCVSS, "whose CVSS score is at least", func(scores []string) string { return "attributes.cvss >= " + scores[0] }},
}

func calling(function, field string) func([]string) string {
	return func(values []string) string { return function + "(" + field + ", " + literalOf(values) + ")" }
}

func inTitleOrSummary(wanted string) string {
	return "has(title, " + wanted + ") || has(summary, " + wanted + ")"
}

func writeList(names []string) string { return inTitleOrSummary("lists." + names[0]) }

func writeHosts(hosts []string) string {
	var tests []string
	for _, host := range hosts {
		tests = append(tests, "host == "+quote(host), "host endsWith "+quote("."+host))
	}
	return strings.Join(tests, " || ")
}

func writeSourceIDs(ids []string) string {
	if len(ids) == 1 {
		return "source_id == " + quote(ids[0])
	}
	return "source_id in " + literalOf(ids)
}

var escapeQuoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quote(s string) string { return `"` + escapeQuoted.Replace(s) + `"` }

// literalOf writes one value as a text, and several as a list.
func literalOf(values []string) string {
	if len(values) == 1 {
		return quote(values[0])
	}
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = quote(value)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func builderField(name string) (BuilderField, error) {
	var names []string
	for _, field := range BuilderFields {
		if field.Name == name {
			return field, nil
		}
		names = append(names, field.Name)
	}
	return BuilderField{}, domain.ErrInvalid.Errorf("unknown field %q: choose one of %s", name, strings.Join(names, ", "))
}

var errNothingToLookFor = domain.ErrInvalid.Errorf("the rule has nothing to look for: give a word or a name")

// Build writes the condition that a field has any of some values, which stay text whatever they hold.
func Build(fieldName string, values ...string) (when string, err error) {
	field, err := builderField(fieldName)
	if err != nil {
		return "", err
	}
	if len(values) == 0 {
		return "", errNothingToLookFor
	}
	cleaned := make([]string, len(values))
	for i, value := range values {
		if cleaned[i], err = cleanValue(fieldName, value); err != nil {
			return "", err
		}
	}
	when = field.write(cleaned)
	if err := Check(when); err != nil {
		return "", err
	}
	return when, nil
}

func cleanValue(field, value string) (string, error) {
	value = text.Line(value)
	if fold(value) == "" {
		return "", errNothingToLookFor
	}
	switch field {
	case FieldList:
		return value, CheckListName(value)
	case FieldHost:
		address := strings.TrimPrefix(value, "*.")
		if !strings.Contains(address, "://") {
			address = "//" + address
		}
		host := hostOf(address)
		if host == "" || strings.Contains(host, "*") {
			return "", domain.ErrInvalid.Errorf("%s is not a host: give a name such as example.org", quote(value))
		}
		return host, nil
	case FieldCVSS:
		return cleanScore(value)
	}
	return value, nil
}

// cleanScore reads a CVSS score, with a decimal point or a decimal comma.
func cleanScore(typed string) (string, error) {
	score, err := strconv.ParseFloat(strings.Replace(typed, ",", ".", 1), 64)
	if err == nil && score >= 0 && score <= 10 {
		return strconv.FormatFloat(score, 'f', -1, 64), nil
	}
	return "", domain.ErrInvalid.Errorf("a CVSS score is one number from 0 to 10, such as 9 or 7.5")
}

// All joins conditions into one that needs them all.
func All(conditions ...string) string {
	if len(conditions) == 1 {
		return conditions[0]
	}
	parts := make([]string, len(conditions))
	for i, part := range conditions {
		parts[i] = Bracketed(part)
	}
	return strings.Join(parts, " && ")
}

// Bracketed puts a condition in brackets if an "&&" after it would otherwise apply only to its last part, as in
// a || b && c.
func Bracketed(when string) string {
	longer, err := parser.Parse(when + " && true")
	if err != nil { // brackets would not mend it
		return when
	}
	if len(conjuncts(longer.Node)) > 1 {
		return when
	}
	return "(" + when + ")"
}

// Clauses undoes Build and All. It returns nil for a condition that they cannot write.
func Clauses(when string) []Clause { return condition(when).clauses }

func clausesOf(tree ast.Node) []Clause {
	var clauses []Clause
	for _, test := range conjuncts(tree) {
		clause, ok := clauseOf(test)
		if !ok {
			return nil
		}
		clauses = append(clauses, clause)
	}
	return clauses
}

// clauseOf finds the field that, given the texts in a test, writes that very test.
func clauseOf(test ast.Node) (Clause, bool) {
	values := distinct(texts(test))
	hosts := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return strings.HasPrefix(value, ".") })
	for _, field := range BuilderFields {
		clause := Clause{Field: field.Name, Values: values}
		switch {
		case field.Name == FieldHost:
			clause.Values = hosts
		case field.Name == "severity" && len(values) > 0:
			clause.Values = values[1:] // the first text is the attribute's name
		case field.Name == FieldCVSS:
			clause.Values = comparedNumber(test)
		}
		if len(clause.Values) == 0 {
			continue
		}
		written, err := parser.Parse(field.write(clause.Values))
		if err == nil && sameTests(disjuncts(written.Node), disjuncts(test)) {
			return clause, true
		}
	}
	return Clause{}, false
}

// comparedNumber returns the number on the right of a comparison, or nothing.
func comparedNumber(test ast.Node) []string {
	comparison, ok := test.(*ast.BinaryNode)
	if !ok {
		return nil
	}
	score, err := cleanScore(comparison.Right.String())
	if err != nil {
		return nil
	}
	return []string{score}
}

func sameTests(a, b []ast.Node) bool {
	return slices.EqualFunc(a, b, func(x, y ast.Node) bool { return x.String() == y.String() })
}

func distinct(values []string) []string {
	var kept []string
	for _, value := range values {
		if !slices.Contains(kept, value) {
			kept = append(kept, value)
		}
	}
	return kept
}
