package greader

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

// apiFolders are where the API is, from a reader's home. The last is for a FreshRSS that is served from above its
// public folder.
var apiFolders = []string{"", "/api/greader.php", "/p/api/greader.php"}

// maxDepth is how many folders deep a reader's home is looked for.
const maxDepth = 3

// Find returns the address of a reader's API, and which reader it is. People copy the address of whatever page they
// have open, so it also tries the folders above. It sends no password.
func Find(ctx context.Context, httpClient *http.Client, page *url.URL) (string, domain.ReaderProduct, error) {
	var hint string
	for _, home := range homesOf(page) {
		for _, folder := range apiFolders {
			found, err := probe(ctx, httpClient, home+folder)
			if err != nil {
				return "", "", err
			}
			if found.product != "" {
				return home + folder, found.product, nil
			}
			if hint == "" {
				hint = found.hint
			}
		}
	}
	if hint == "" {
		hint = "neither Miniflux nor FreshRSS answers there; give the address at which you open your reader"
	}
	return "", "", &Error{Cause: hint}
}

// homesOf lists the addresses at which the reader that has a page may be installed, the deepest first.
func homesOf(page *url.URL) []string {
	// FreshRSS answers for any path behind its script, so the path must end before it.
	path, _, _ := strings.Cut(page.EscapedPath(), "/api/greader.php")
	folders := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	var homes []string
	for depth := min(len(folders), maxDepth); depth >= 0; depth-- {
		parts := append([]string{page.Scheme + "://" + strings.ToLower(page.Host)}, folders[:depth]...)
		homes = append(homes, strings.Join(parts, "/"))
	}
	return homes
}

// finding is what one address turned out to be: a reader's API, or something that may explain why none is found.
type finding struct {
	product domain.ReaderProduct
	hint    string
}

// probe makes a request without signing in. Each reader refuses that with a header of its own.
func probe(ctx context.Context, httpClient *http.Client, address string) (finding, error) {
	request, err := newRequest(ctx, http.MethodGet, address+apiPath+"user-info", nil)
	if err != nil {
		return finding{}, err
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return finding{}, unanswered(err)
	}
	defer response.Body.Close()
	moved, _ := response.Location() // nil if there is none

	switch {
	case response.Header.Get("X-Reader-Google-Bad-Token") != "":
		return finding{product: domain.Miniflux}, nil
	case response.Header.Get("Google-Bad-Token") != "":
		return finding{product: domain.FreshRSS}, nil
	case openingOf(response) == "Service Unavailable!":
		return finding{hint: freshRSSIsOff}, nil
	case response.Header.Get("WWW-Authenticate") != "":
		return finding{hint: "a web server in front of the reader asks for a password of its own; " +
			"have it leave the reader's API open, as phone apps need too"}, nil
	case moved != nil && outbound.MaskPath(moved.String()) != outbound.MaskPath(address):
		return finding{hint: fmt.Sprintf("the address redirects to %s; give that if it is your reader, "+
			"or else have the sign-in in front of it leave its API open", outbound.MaskPath(moved.String()))}, nil
	case response.StatusCode >= http.StatusInternalServerError:
		status := response.StatusCode
		return finding{hint: fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))}, nil
	}
	return finding{}, nil
}
