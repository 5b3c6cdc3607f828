package notify

import (
	"regexp"
	"strings"

	"feedme/shared/domain"
)

const maxMentionBytes = 200

// mentionForm is one way for a destination's owner to name someone, and the service's markup for it.
type mentionForm struct {
	typed *regexp.Regexp
	// written may refer to the groups of typed, as in "<@$1>".
	written string
}

func mentionAs(pattern, written string) mentionForm {
	return mentionForm{typed: regexp.MustCompile("^(?:" + pattern + ")$"), written: written}
}

// mentionedNames splits Destination.Mention at commas and spaces.
func mentionedNames(mention string) []string {
	return strings.Fields(strings.ReplaceAll(mention, ",", " "))
}

func (k Kind) checkMention(mention string) error {
	if mention != "" && len(k.mentions) == 0 {
		return domain.ErrInvalid.Errorf("a destination of kind %s cannot mention anyone", k.Name)
	}
	if len(mention) > maxMentionBytes {
		return domain.ErrInvalid.Errorf("the mention has %d bytes and the limit is %d", len(mention), maxMentionBytes)
	}
	for _, name := range mentionedNames(mention) {
		if k.writeMention(name) == "" {
			return domain.ErrInvalid.Errorf("%s cannot mention %q. %s", k.Label, name, k.MentionHelp)
		}
	}
	return nil
}

// writeMention returns the service's markup for a name, or "" if it knows no such form.
func (k Kind) writeMention(name string) string {
	for _, form := range k.mentions {
		if form.typed.MatchString(name) {
			return form.typed.ReplaceAllString(name, form.written)
		}
	}
	return ""
}

// mention returns the markup that notifies whom the destination's owner named. Only a critical message has any.
func (k Kind) mention(to domain.Destination, m Message) string {
	if priorityOf(m) != domain.Critical {
		return ""
	}
	var written []string
	for _, name := range mentionedNames(to.Mention) {
		written = append(written, k.writeMention(name))
	}
	return join(" ", written...)
}
