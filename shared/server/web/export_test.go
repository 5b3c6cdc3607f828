package web

import (
	"io/fs"
	"strings"
)

// PostRoutes lists the paths, with their wildcards, that take a POST.
func PostRoutes() []string {
	var paths []string
	for _, pattern := range New(nil, Config{}).(*site).patterns {
		if path, posts := strings.CutPrefix(pattern, "POST "); posts {
			paths = append(paths, path)
		}
	}
	return paths
}

// Files has the templates and the static files.
var Files fs.FS = files
