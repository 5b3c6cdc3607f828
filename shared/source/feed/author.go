package feed

import (
	"regexp"
	"slices"
	"strings"

	"feedme/shared/source/markup"
)

// authors returns the people in the first of the named elements that has any.
func (f fields) authors(names ...string) []string {
	for _, name := range names {
		var found []string
		alone := len(f[name]) == 1
		for _, e := range f[name] {
			written := e.Value
			if len(e.Children) > 0 {
				written = children(e).text("name", "email")
			}
			found = append(found, people(line(markup.Loose(written), 2*authorBytes), alone)...)
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

var (
	mailFirst  = regexp.MustCompile(`^\S+@\S+ \((.+)\)$`)
	mailLast   = regexp.MustCompile(`^"?(.+?)"? [(<]\S+@\S+[)>]$`)
	bracketed  = regexp.MustCompile(`\s*\([^()]*\)`)
	separators = regexp.MustCompile(`[,;] (?:and |& )?| and `)
	junior     = strings.NewReplacer(", Jr", " Jr", ", Sr.", " Sr.")
	notPerson  = regexp.MustCompile(
		`(?i)\b(inc|ltd|llc|editor|correspondent|reporter|writer|staff|department|university|news)\b`)
)

// people returns the names in an author element. One that stands alone may list several, as arXiv's
// do, but "Lovelace, Ada" and "Ada Lovelace, Science Editor" are one person each.
func people(written string, alone bool) []string {
	if len(written) < 3*maxName && strings.Contains(written, "@") {
		written = mailLast.ReplaceAllString(mailFirst.ReplaceAllString(written, "$1"), "$1")
	}
	if written == "" {
		return nil
	}
	if !alone || !strings.ContainsAny(written, ",;") {
		return []string{written}
	}
	list := bracketed.ReplaceAllString(bracketed.ReplaceAllString(written, ""), "") // affiliations, which may nest
	if strings.Contains(list, "; ") {
		return strings.Split(list, "; ")
	}
	names := separators.Split(junior.Replace(list), -1)
	if initialled := surnamesFirst(names); initialled != nil {
		return initialled
	}
	doubtful := 0
	for _, name := range names {
		if notPerson.MatchString(name) {
			doubtful += 2
		} else if !strings.Contains(name, " ") {
			doubtful++
		}
	}
	if len(names) < 2 || doubtful*2 >= len(names) {
		return []string{written}
	}
	return names
}

// surnamesFirst rejoins a list such as "Curie, M., Meitner, L.", or returns nil if parts are not one.
func surnamesFirst(parts []string) []string {
	var names []string
	for pair := range slices.Chunk(parts, 2) {
		if len(pair) < 2 || !strings.HasSuffix(pair[1], ".") || pair[1] != strings.ToUpper(pair[1]) {
			return nil
		}
		names = append(names, pair[0]+", "+pair[1])
	}
	return names
}
