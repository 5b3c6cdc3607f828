package web

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/service/auth"
)

// visit is one request. Templates see its exported fields and methods.
type visit struct {
	config Config
	svc    *service.Service
	w      http.ResponseWriter
	r      *http.Request
	ctx    context.Context
	caller auth.Caller
	status int

	// flash is what the form that led here has left. Without one, flashKey is empty.
	flash    flash
	flashKey string
	// saved has the saved values of the fields that the template has written since the last Baseline.
	saved url.Values
	// baseline is postedBaseline's answer, once it has been asked.
	baseline url.Values

	// User is whose things the page shows: the signed-in person, a channel of theirs, or a signed link's user.
	User domain.User
	// Root is the page's <base>, so that relative links stay with User.
	Root string
	// Problem is why the form that led here was refused.
	Problem string
}

// Now is the deployment's clock.
func (v *visit) Now() time.Time { return v.config.Now() }

// Person is who is signed in, if anyone is.
func (v *visit) Person() domain.User { return v.caller.User }

// Guest reports whether the person is reading an open channel that they do not manage.
func (v *visit) Guest() bool { return v.User.Actor.Guest }

// Path is the page's own path.
func (v *visit) Path() string { return v.r.URL.EscapedPath() }

// Here is the page's own path with its query.
func (v *visit) Here() string { return v.r.URL.RequestURI() }

// In reports whether the page is in one of the sections, which are named by how their paths begin.
func (v *visit) In(sections ...string) bool {
	first, _, _ := strings.Cut(strings.TrimPrefix(v.r.URL.Path, v.Root), "/")
	return slices.Contains(sections, first)
}

// Refused reports whether the page shows the refusal of a form whose action ends in suffix. A template asks in
// order to unfold that form.
func (v *visit) Refused(suffix string) bool {
	return v.flash.Refusal != nil && strings.HasSuffix(v.flash.Refusal.Action, suffix)
}

// LostSecrets reports whether the page shows a refused form whose secrets must be typed again.
func (v *visit) LostSecrets() bool { return v.flash.Refusal != nil && v.flash.Refusal.LostSecrets }

func (v *visit) id() string { return v.r.PathValue("id") }

// wantsPart reports whether the script is asking, for a part of a page.
func (v *visit) wantsPart() bool { return v.r.Header.Get("FeedMe-Part") != "" }

// fromBrowser reports whether a browser is loading a page, rather than a program or the script calling.
func (v *visit) fromBrowser() bool {
	return strings.Contains(v.r.Header.Get("Accept"), "text/html") && !v.wantsPart()
}
