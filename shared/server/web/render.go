package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"embed"
	"errors"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/http/httpguts"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

//go:embed templates static
var files embed.FS

// templates has, for each page, a function that parses it on first use, which keeps a cold start short.
// A page defines "main", and may use anything under parts.
var templates = func() map[string]func() *template.Template {
	pages := map[string]func() *template.Template{}
	names, _ := fs.Glob(files, "templates/*.html") // the pattern is valid
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = sync.OnceValue(func() *template.Template {
			return template.Must(template.New("").Funcs(functions).ParseFS(files, "templates/parts/*.html", name))
		})
	}
	return pages
}()

// frame is what a page's template is given.
type frame struct {
	*visit
	Title string
	News  string
	// Paused destinations are announced on every page.
	Paused []wire.Destination
	Data   any
}

// render writes a whole page.
func (v *visit) render(page, title string, data any) error {
	f := frame{visit: v, Title: title, Data: data}
	if v.caller.User.ID != "" {
		destinations, err := v.svc.Destinations(v.ctx, v.User)
		if err != nil {
			return err
		}
		f.Paused = slices.DeleteFunc(destinations, func(d wire.Destination) bool { return d.State != wire.StatePaused })
		f.News = v.takeNews()
	}
	return v.renderPart(page, "layout", f)
}

// renderPart writes one of the templates that a page has.
func (v *visit) renderPart(page, part string, data any) error {
	var html bytes.Buffer
	if err := templates[page]().ExecuteTemplate(&html, part, data); err != nil {
		return err
	}
	v.write("text/html; charset=utf-8", html.Bytes())
	return nil
}

func (v *visit) write(contentType string, body []byte) {
	respond(v.w, v.r, cmp.Or(v.status, http.StatusOK), contentType, body)
}

// respond compresses long text, which API Gateway would not. Secrets are shown only in answer to a POST,
// and that is left alone so that its length tells nothing about them. Writes fail only if the browser has left.
func respond(w http.ResponseWriter, r *http.Request, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Vary", "Accept-Encoding")
	if r.Method != http.MethodGet || len(body) < 4<<10 || !strings.HasPrefix(contentType, "text/") ||
		!httpguts.HeaderValuesContainsToken(r.Header["Accept-Encoding"], "gzip") {
		w.WriteHeader(status)
		_, _ = w.Write(body)
		return
	}
	w.Header().Set("Content-Encoding", "gzip")
	w.WriteHeader(status)
	compressor := gzip.NewWriter(w)
	_, _ = compressor.Write(body)
	_ = compressor.Close()
}

func (v *visit) writeText(line string) error {
	v.write("text/plain; charset=utf-8", []byte(line+"\n"))
	return nil
}

func (v *visit) download(name, contentType string, body []byte) error {
	v.w.Header().Set("Content-Disposition", `attachment; filename="`+name+`"`)
	v.write(contentType, body)
	return nil
}

// fail shows a refusal as it is, and of any other error only that there was one.
func (v *visit) fail(err error) {
	kind, refused := domain.RefusalOf(err)
	page, title, message := "problem", "That did not work", sentence(err.Error())
	switch v.status = wire.Statuses[kind]; {
	case !refused:
		if v.ctx.Err() == nil {
			v.Log.Error("a page failed", "route", v.r.Pattern, "error", err) // the path may hold a token
		}
		v.status, title, message = http.StatusInternalServerError, "Something went wrong", "The fault is FeedMe’s, and it has been logged. Try again in a moment."
	case kind == domain.ErrUnauthorized:
		if page, title = "signedout", "Sign in"; errors.Is(err, service.ErrSignInUsed) {
			title = "This sign-in link was used or has expired"
		}
	case errors.Is(err, service.ErrBadLink):
		title = "This link no longer works"
	case kind == domain.ErrNotFound:
		title, message = "Not found", "There is nothing at this address. It may have been deleted, or be too old for the history."
	}
	if v.Problem = ""; v.wantsPart() || v.render(page, title, message) != nil {
		_ = v.writeText(message)
	}
}
