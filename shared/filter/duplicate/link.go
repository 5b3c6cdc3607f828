package duplicate

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/internal/webaddr"
)

// Link returns an http(s) link without what varies between links to one page: the scheme, "www.",
// tracking parameters, the order of the others and a final slash. It is for comparing, not for
// opening. Anything that is not such a link gives "".
func Link(raw string) string { return parseLink(raw).String() }

type link struct{ host, path, query, fragment string }

func (l link) String() string {
	if l.host == "" {
		return ""
	}
	u := url.URL{Scheme: "https", Host: l.host, Path: l.path, RawQuery: l.query, Fragment: l.fragment}
	return u.String()
}

func parseLink(raw string) link {
	u, err := url.Parse(strings.TrimSpace(raw))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return link{}
	}
	if target := parseLink(googleTarget(u)); target.host != "" {
		return target
	}
	l := link{
		host:     strings.ToLower(u.Host),
		path:     u.Path,
		query:    cleanQuery(u.RawQuery),
		fragment: cleanFragment(u.Fragment),
	}
	if port := u.Port(); port == "80" || port == "443" {
		l.host = strings.TrimSuffix(l.host, ":"+port)
	}
	for {
		label, rest, _ := strings.Cut(l.host, ".")
		if !mirrorLabels[label] || !strings.Contains(rest, ".") {
			break
		}
		l.host = rest
	}
	if name := path.Base(l.path); name == "index.html" || name == "index.htm" {
		l.path = path.Dir(l.path)
	}
	l.path = strings.TrimRight(l.path, "/")

	switch {
	case l.host == "youtu.be" && l.path != "":
		return link{host: "youtube.com", path: "/watch", query: "v=" + url.QueryEscape(l.path[1:])}
	case l.host == "youtube.com" && l.path == "/watch":
		l.query = "v=" + url.QueryEscape(u.Query().Get("v"))
	}
	return l
}

var googleHost = regexp.MustCompile(`^(www\.|news\.)?google\.(com?\.)?[a-z]{2,3}$`)

// googleTarget returns where one of Google's redirects leads, or "". Google Alerts wraps every link in one.
func googleTarget(u *url.URL) string {
	if !strings.HasSuffix(u.Path, "/url") || !googleHost.MatchString(strings.ToLower(u.Hostname())) {
		return ""
	}
	query := u.Query()
	return cmp.Or(query.Get("url"), query.Get("q"))
}

var mirrorLabels = set("www m mobile amp")

func cleanQuery(query string) string {
	pairs := slices.DeleteFunc(strings.Split(query, "&"), webaddr.Tracks)
	slices.Sort(pairs)
	return strings.Join(pairs, "&")
}

var sameStoryFragments = set("top main content comments more rss atom atom-everything atom-entries")

// cleanFragment keeps most fragments: they tell apart a changelog's entries and a web app's pages.
func cleanFragment(fragment string) string {
	fragment, _, _ = strings.Cut(fragment, ":~:") // text that the browser highlights
	if sameStoryFragments[fragment] || strings.Contains(fragment, "=") && cleanQuery(fragment) == "" {
		return ""
	}
	return fragment
}

// listings are pages whose content changes, which a source links to for want of a better link.
var listings = set(`
	blog news changelog changes releases release-notes latest updates whats-new downloads download status
	history incidents alerts dashboard home index index.php feed rss podcast episodes security advisories issues
	pulls actions jobs en en-us`)

func (l link) namesOneArticle() bool {
	if l.query != "" || l.fragment != "" {
		return true
	}
	return l.path != "" && !listings[strings.TrimSuffix(strings.ToLower(path.Base(l.path)), ".html")]
}

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
