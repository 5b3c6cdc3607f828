package web

import (
	"io/fs"
	"net/http"

	"feedme/shared/domain"
)

type asset struct {
	contentType string
	body        []byte
	// version changes with the body, so that browsers may keep it for good.
	version string
}

var assets = map[string]asset{
	"style.css": newAsset("text/css; charset=utf-8", "static/style/*.css"),
	"script.js": newAsset("text/javascript; charset=utf-8", "static/script/*.js"),
	"icon.svg":  newAsset("image/svg+xml", "static/icon.svg"),
}

// newAsset joins the embedded files that match a pattern, in order of name.
func newAsset(contentType, pattern string) asset {
	a := asset{contentType: contentType}
	names, _ := fs.Glob(files, pattern) // the patterns are valid, and embedded files can be read
	for _, name := range names {
		part, _ := files.ReadFile(name)
		a.body = append(a.body, part...)
	}
	a.version = domain.HashID(8, string(a.body))
	return a
}

func assetPath(name string) string { return "/static/" + assets[name].version + "/" + name }

func serveAsset(w http.ResponseWriter, r *http.Request) {
	a, ok := assets[r.PathValue("name")]
	if !ok {
		http.NotFound(w, r)
		return
	}
	if r.PathValue("version") == a.version { // during a deploy, a page of one version may reach another
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	respond(w, r, http.StatusOK, a.contentType, a.body)
}
