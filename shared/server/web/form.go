package web

import (
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
)

const maxFormBytes = 256 << 10

// readForm reads the posted form, which may have a file.
func (v *visit) readForm() error {
	hasFile := strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/")
	var err error
	if hasFile {
		const limit = maxFormBytes + domain.MaxOPMLBytes
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
		err = v.r.ParseMultipartForm(limit)
	} else {
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxFormBytes)
		err = v.r.ParseForm()
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case tooLarge && hasFile:
		return domain.ErrTooLarge.Errorf("the file is larger than 5 MiB; split it and import each part")
	case tooLarge:
		return domain.ErrTooLarge.Errorf("the form holds more than 256 KiB; shorten what you typed")
	case err != nil:
		return domain.ErrInvalid.Errorf("the form could not be read; reload the page and try again")
	}
	return nil
}

// field returns a field of the form or the query.
func (v *visit) field(name string) string { return strings.TrimSpace(v.r.FormValue(name)) }

// filled returns a field, or nil if it was left empty.
func (v *visit) filled(name string) *string {
	if v.field(name) == "" {
		return nil
	}
	return new(v.field(name))
}

// ticks returns the values of the ticked checkboxes of a name.
func (v *visit) ticks(name string) []string {
	return slices.DeleteFunc(slices.Clone(v.r.Form[name]), func(value string) bool { return value == "" })
}

func (v *visit) checked(name string) bool { return len(v.ticks(name)) > 0 }

// lines reads a field with a member on each line.
func (v *visit) lines(name string) []string { return slices.Collect(strings.Lines(v.field(name))) }

// number reads a whole number, where an empty field is zero. What names it for the user.
func (v *visit) number(name, what string) (int, error) {
	if v.field(name) == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(v.field(name))
	if err != nil {
		return 0, domain.ErrInvalid.Errorf("%s must be a whole number", what)
	}
	return n, nil
}

const listSeparators = ",，、\n"

// listMember matches a member in double quotes, as CSV has them, or else all up to the next separator.
var listMember = regexp.MustCompile(
	`\s*"((?:[^"]|"")*)"[ \r]*(?:[` + listSeparators + `]|$)|([^` + listSeparators + `]+)`)

// list reads a field whose members are parted by commas or lines. A member in double quotes may hold commas.
func (v *visit) list(name string) []string { return splitList(v.field(name)) }

func splitList(typed string) []string {
	var members []string
	for _, match := range listMember.FindAllStringSubmatch(typed, -1) {
		quoted := strings.ReplaceAll(match[1], `""`, `"`)
		members = append(members, strings.TrimSpace(quoted+match[2]))
	}
	return members
}

// commas writes members for a field that list reads.
func commas(members []string) string {
	written := slices.Clone(members)
	for i, member := range members {
		if strings.ContainsAny(member, listSeparators+`"`) {
			written[i] = `"` + strings.ReplaceAll(member, `"`, `""`) + `"`
		}
	}
	return strings.Join(written, ", ")
}

// back returns the page that a form says it is on, without the Root.
func (v *visit) back(otherwise string) string { return v.ownPage("back", otherwise) }

// ownPage reads a field that names a page under Root, and returns it without the Root.
func (v *visit) ownPage(name, otherwise string) string {
	path, ours := strings.CutPrefix(v.field(name), v.Root)
	// Browsers read "//host" and "/\host" as another site, and skip tabs and line breaks first.
	if !ours || strings.HasPrefix(path, "/") || strings.ContainsAny(path, "\\\t\r\n") {
		return otherwise
	}
	return path
}
