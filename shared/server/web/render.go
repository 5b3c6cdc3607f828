package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"

	"feedme/shared/wire"

	"golang.org/x/net/http/httpguts"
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
	Flash flash
	// Paused destinations are announced on every page.
	Paused []wire.Destination
	Data   any
}

var errPostRendered = errors.New("a POST was answered with a page, which a reload would post again: end it with done")

// render writes a whole page.
func (v *visit) render(page, title string, data any) error {
	if v.r.Method == http.MethodPost {
		return errPostRendered
	}
	return v.renderLayout(page, title, data)
}

func (v *visit) renderLayout(page, title string, data any) error {
	whole := frame{visit: v, Title: title, Flash: v.flash, Data: data}
	if v.Person().ID != "" && !v.Guest() {
		destinations, err := v.svc.Destinations.List(v.ctx, v.User)
		if err != nil {
			return err
		}
		for _, destination := range destinations {
			if destination.State == wire.StatePaused {
				whole.Paused = append(whole.Paused, destination)
			}
		}
	}
	if err := v.spendFlash(); err != nil {
		return err
	}
	return v.renderPart(page, "layout", whole)
}

// renderPart writes one of the templates that a page has.
func (v *visit) renderPart(page, part string, data any) error {
	var html bytes.Buffer
	if err := templates[page]().ExecuteTemplate(&html, part, data); err != nil {
		return fmt.Errorf("rendering %s of the page %s: %w", part, page, err)
	}
	v.write("text/html; charset=utf-8", html.Bytes())
	return nil
}

func (v *visit) write(contentType string, body []byte) {
	if v.flashKey != "" {
		// A flash may hold a secret, about which the length of a compressed page could tell something.
		v.r.Header.Del("Accept-Encoding")
	}
	respond(v.w, v.r, cmp.Or(v.status, http.StatusOK), contentType, body)
}

// respond compresses long text, which API Gateway would not. Writes fail only if the browser has left.
func respond(w http.ResponseWriter, r *http.Request, status int, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Vary", "Accept-Encoding")
	isText := strings.HasPrefix(contentType, "text/") || strings.Contains(contentType, "+xml")
	if isText && len(body) >= 4<<10 && takesGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		body = compress(body)
	}
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

func takesGzip(r *http.Request) bool {
	return httpguts.HeaderValuesContainsToken(r.Header["Accept-Encoding"], "gzip")
}

func compress(body []byte) []byte {
	var compressed bytes.Buffer
	compressor := gzip.NewWriter(&compressed)
	_, _ = compressor.Write(body) // a buffer takes everything
	_ = compressor.Close()
	return compressed.Bytes()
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
