package rule

import (
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

var escapeQuoted = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func quote(s string) string { return `"` + escapeQuoted.Replace(s) + `"` }

// Build writes the condition that a field has a value, which stays text whatever it holds.
// The field is title, summary or text (either of them), which are searched for whole words;
// author, source, tag or topic, which must be the value, ignoring case and accents; source_id;
// or host, which includes its subdomains.
func Build(field, value string) (when string, err error) {
	if value = text.Line(value); fold(value) == "" {
		return "", domain.ErrInvalid.Errorf("the rule has nothing to look for: give a word or a name")
	}
	literal := quote(value)
	switch field {
	case "title", "summary":
		when = "has(" + field + ", " + literal + ")"
	case "text":
		when = "has(title, " + literal + ") || has(summary, " + literal + ")"
	case "author", "tag", "topic":
		when = "is(" + field + "s, " + literal + ")"
	case "source":
		when = "is(source, " + literal + ")"
	case "source_id":
		when = "source_id == " + literal
	case "host":
		if !strings.Contains(value, "://") {
			value = "//" + value
		}
		host := hostOf(value)
		if host == "" {
			return "", domain.ErrInvalid.Errorf("%s is not a host: give a name such as example.org", literal)
		}
		when = "host == " + quote(host) + " || host endsWith " + quote("."+host)
	default:
		return "", domain.ErrInvalid.Errorf("unknown field %q: choose title, summary, text, author, source, source_id, host, tag or topic", field)
	}
	if err := Check(when); err != nil {
		return "", err
	}
	return when, nil
}
