package web

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service"
)

// visit is one request. Templates see its exported fields and methods.
type visit struct {
	*site
	w      http.ResponseWriter
	r      *http.Request
	ctx    context.Context
	caller service.Caller
	status int

	// User is whose things the page shows: the signed-in person, a channel of theirs, or a signed link's user.
	User domain.User
	// Root is the page's <base>, so that relative links stay with User.
	Root string
	// Problem is why the form that was posted was refused.
	Problem string
}

// Person is who is signed in, if anyone is.
func (v *visit) Person() domain.User { return v.caller.User }

// Path is the page's own path.
func (v *visit) Path() string { return v.r.URL.EscapedPath() }

// Here is the page's own path with its query.
func (v *visit) Here() string { return v.r.URL.RequestURI() }

// In reports whether the page is in one of the sections, which are named by how their paths begin.
func (v *visit) In(sections ...string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(v.r.URL.Path, v.Root), "/")
	return slices.Contains(sections, first)
}

func (v *visit) id() string { return v.r.PathValue("id") }

// wantsPart reports whether the script is asking, for a part of a page.
func (v *visit) wantsPart() bool { return v.r.Header.Get("FeedMe-Part") != "" }

const maxFormBytes = 256 << 10

func (v *visit) readForm() error {
	limit, parse := int64(maxFormBytes), v.r.ParseForm
	tooLarge := domain.ErrTooLarge.Errorf("the form holds more than 256 KiB; shorten what you typed")
	if strings.HasPrefix(v.r.Header.Get("Content-Type"), "multipart/") {
		limit += domain.MaxOPMLBytes
		parse = func() error { return v.r.ParseMultipartForm(limit) }
		tooLarge = domain.ErrTooLarge.Errorf("the file is larger than 5 MiB; split it and import each part")
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, limit)
	err := parse()
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return tooLarge
	} else if err != nil {
		return domain.ErrInvalid.Errorf("the form could not be read; reload the page and try again")
	}
	return nil
}

// field returns a field of the form or the query.
func (v *visit) field(name string) string { return strings.TrimSpace(v.r.FormValue(name)) }

// ticks returns the values of the ticked checkboxes of a name.
func (v *visit) ticks(name string) []string {
	return slices.DeleteFunc(slices.Clone(v.r.Form[name]), func(value string) bool { return value == "" })
}

func (v *visit) checked(name string) bool { return len(v.ticks(name)) > 0 }

// list reads a field whose members are parted by commas or lines.
func (v *visit) list(name string) []string {
	return strings.FieldsFunc(v.field(name), func(r rune) bool { return strings.ContainsRune(",，、\n", r) })
}

// lines reads a field with a member on each line, for members that may hold commas.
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

// Typed returns what was typed in a field of a refused form, and otherwise the field's saved value.
func (v *visit) Typed(name, saved string) string {
	if v.Problem != "" && v.r.PostForm.Has(name) {
		return v.r.PostForm.Get(name)
	}
	return saved
}

// Ticked is Typed for a checkbox. Browsers leave out one that is not ticked, so its form must
// have an empty hidden field of the same name.
func (v *visit) Ticked(name, value string, saved bool) bool {
	if v.Problem == "" || !v.r.PostForm.Has(name) {
		return saved
	}
	return slices.Contains(v.ticks(name), value)
}

// done ends a form: it leads to a page under Root, which shows the news once.
func (v *visit) done(path, news string) error {
	if news != "" {
		v.setNews(news)
	}
	return v.redirect(v.Root + path)
}

func (v *visit) redirect(path string) error {
	http.Redirect(v.w, v.r, path, http.StatusSeeOther)
	return nil
}

// back returns the page under Root that a form says it came from, without the Root.
func (v *visit) back(otherwise string) string {
	path, ours := strings.CutPrefix(v.field("back"), v.Root)
	// Browsers read "//host" and "/\host" as another site, and skip tabs and line breaks first.
	if !ours || strings.HasPrefix(path, "/") || strings.ContainsAny(path, "\\\t\r\n") {
		return otherwise
	}
	return path
}
