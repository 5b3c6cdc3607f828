package rule

import (
	"regexp"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// Sentence puts a condition into words that continue "Hold alerts…": whose title has “webinar”. One that the
// builder cannot write is quoted as it is. Sources has the names of sources, by id.
func Sentence(when string, sources map[string]string) string {
	clauses := Clauses(when)
	if clauses == nil {
		return "where " + text.Line(when)
	}
	phrases := make([]string, len(clauses))
	for i, clause := range clauses {
		phrases[i] = clause.phrase(sources)
	}
	return strings.Join(phrases, " and ")
}

// Quote names a rule in a few words. Sources has the names of sources, by id.
func Quote(r domain.Rule, sources map[string]string) string {
	if r.Name != "" {
		return "“" + r.Name + "”"
	}
	verb := "hold"
	if r.Action == domain.Deliver {
		verb = "always show"
	}
	return verb + " alerts " + text.Shorten(Sentence(r.When, sources), 150)
}

func (c Clause) phrase(sources map[string]string) string {
	field, _ := builderField(c.Field) // a clause is only made of a known field
	if c.Field == FieldCVSS {
		return field.Phrase + " " + c.Values[0]
	}
	var shown []string
	for _, value := range c.Values {
		if c.Field == FieldSourceID {
			value = sources[value]
		}
		if value != "" {
			shown = append(shown, "“"+value+"”")
		}
	}
	if len(shown) == 0 {
		return "from a source that you no longer follow"
	}
	return field.Phrase + " " + strings.Join(shown, " or ")
}

// typedValue is one value of a field of the builder: text in quotes of any style, or text up to a comma.
var typedValue = regexp.MustCompile(`\s*(?:["“„«]([^"“”«»]*)["”“»]\s*|([^,，、]*))(?:[,，、]|$)`)

// SplitTyped reads what a person typed into the builder. Commas, or OR, separate values, and quotes keep a
// comma inside one. A habit from search engines that would silently never match is refused with a hint.
func SplitTyped(field, typed string) ([]string, error) {
	if field == FieldCVSS && text.Line(typed) != "" { // its comma is a decimal one
		return []string{text.Line(typed)}, nil
	}
	var values []string
	for _, parts := range typedValue.FindAllStringSubmatch(text.Line(typed), -1) {
		inQuotes, bare := parts[1], strings.TrimSpace(parts[2])
		if inQuotes != "" {
			values = append(values, inQuotes)
			continue
		}
		if err := checkBare(field, bare); err != nil {
			return nil, err
		}
		for value := range strings.SplitSeq(bare, " OR ") {
			if value = withoutQuotes(strings.TrimSpace(value)); value != "" {
				values = append(values, value)
			}
		}
	}
	return values, nil
}

// withoutQuotes drops the quotes around a value, and keeps those within one.
func withoutQuotes(value string) string {
	if strings.HasPrefix(value, `"`) || strings.HasPrefix(value, "“") {
		return strings.Trim(value, `"“”`)
	}
	return value
}

var severalQuoted = regexp.MustCompile(`["“”]\s+["“”]`)

func checkBare(field, typed string) error {
	switch {
	case strings.Contains(typed, "*") && field != FieldHost:
		return domain.ErrInvalid.Errorf("* is not a wildcard here: list the words with commas, as in " +
			"“deploy, deploys, deployed”, or put the text in quotes to look for the * itself")
	case strings.Contains(typed, " AND "):
		return domain.ErrInvalid.Errorf("commas mean “any of”; to need several things at once, give each a condition of its own")
	case severalQuoted.MatchString(typed):
		return domain.ErrInvalid.Errorf("put commas between the quoted texts")
	}
	return nil
}

// JoinTyped undoes SplitTyped. It reports false if the values cannot be typed.
func JoinTyped(field string, values []string) (string, bool) {
	parts := make([]string, len(values))
	for i, value := range values {
		parts[i] = value
		if !readsAsOne(field, parts[i], value) {
			parts[i] = `"` + value + `"`
		}
		if !readsAsOne(field, parts[i], value) {
			return "", false
		}
	}
	return strings.Join(parts, ", "), true
}

func readsAsOne(field, typed, value string) bool {
	read, err := SplitTyped(field, typed)
	return err == nil && len(read) == 1 && read[0] == value
}

var listName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,39}$`)

// CheckListName returns domain.ErrInvalid unless a rule can read the list as lists.NAME.
func CheckListName(name string) error {
	if !listName.MatchString(name) {
		return domain.ErrInvalid.Errorf("a list's name has up to 40 lower-case letters, digits and underscores, " +
			"and starts with a letter, as in our_stack")
	}
	return nil
}
