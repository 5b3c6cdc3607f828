package web

import (
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"feedme/shared/domain"
)

// channelPath starts the address of a page seen as a shared channel. Being part of the address, and
// not a cookie, it keeps a form in one tab from changing whomever another tab has switched to.
const channelPath = "/as/{channel}"

// openToGuests are the only routes of an open channel that a teammate who does not manage it may use.
var openToGuests = []string{"GET " + channelPath + "/{$}", "POST " + channelPath + "/alerts/{id}/{action}"}

// page serves a page to a signed-in person, as themselves or as a channel that they manage.
func (s *site) page(path string, show handler) {
	s.handle("GET "+path, withFlash(signedIn(show)))
	s.handle("GET "+channelPath+path, withFlash(signedIn(show)))
}

// form serves the target of a signed-in person's form. If act fails, the browser is led back to the page that
// has the form, which shows the reason and what was typed. That page's path may use the wildcards of the form's.
func (s *site) form(path string, act handler, page string) {
	answer := sameOrigin(func(v *visit) error {
		err := signedIn(withForm(act))(v)
		if err == nil || v.wantsPart() {
			return err
		}
		if errors.Is(err, domain.ErrUnauthorized) {
			return v.redirect("/") // which says how to sign in
		}
		return v.returnToForm(page, err)
	})
	s.handle("POST "+path, answer)
	s.handle("POST "+channelPath+path, answer)
}

// guestPage serves a page whose address is its own credential.
func (s *site) guestPage(path string, show handler) {
	s.handle("GET "+path, anyOrigin(withFlash(show)))
}

// guestForm serves a POST to the address of a guestPage. No cookie gives it any right, so any origin may post to it.
// If act refuses, a browser is led to the page, which meets the same refusal. Programs are answered directly.
func (s *site) guestForm(path string, act handler) {
	s.handle("POST "+path, anyOrigin(func(v *visit) error {
		err := act(v)
		if _, refused := domain.RefusalOf(err); refused && v.fromBrowser() {
			return v.redirect(v.Path())
		}
		return err
	}))
}

// returnToForm redirects to the page of a form that failed, or to the one that the form's "back" field names.
func (v *visit) returnToForm(page string, err error) error {
	segments := strings.Split(strings.TrimPrefix(page, "/"), "/")
	for i, segment := range segments {
		if strings.HasPrefix(segment, "{") {
			segments[i] = url.PathEscape(v.r.PathValue(strings.Trim(segment, "{}")))
		}
	}
	refused := refusal{Action: v.Path()}
	refused.Status, refused.Problem = v.explain(err)
	typed := maps.Clone(v.r.PostForm)
	for _, secret := range secretFields {
		if typed.Get(secret.Value) != "" {
			refused.LostSecrets = true
			refused.Problem += " Enter the " + secret.Label + " again, since FeedMe never puts a secret back in a page."
		}
		typed.Del(secret.Value)
	}
	return v.redirectWith(v.Root+v.back(strings.Join(segments, "/")), flash{Refusal: &refused, Typed: typed})
}

// secretFields are the fields that a refused form does not keep, with what the user knows them as.
var secretFields = []choice{
	{Value: "password", Label: "password"},
	{Value: "reader_password", Label: "API password"},
	{Value: "signing_secret", Label: "signing secret"},
	{Value: "headers", Label: "headers"},
}

func signedIn(next handler) handler {
	return func(v *visit) error {
		if err := v.identify(); err != nil {
			return err
		}
		return next(v)
	}
}

func withForm(next handler) handler {
	return func(v *visit) error {
		if err := v.readForm(); err != nil {
			return err
		}
		return next(v)
	}
}

func withFlash(next handler) handler {
	return func(v *visit) error {
		if err := v.readFlash(); err != nil {
			return err
		}
		_ = v.r.ParseForm() // joins the query with a refused form, and leaves out pairs that cannot be read
		return next(v)
	}
}

var (
	crossOrigin    = http.NewCrossOriginProtection()
	errCrossOrigin = domain.ErrForbidden.Errorf(
		"this request came from another site, so nothing was changed; open FeedMe and try again there")
)

func sameOrigin(next handler) handler {
	return func(v *visit) error {
		if crossOrigin.Check(v.r) != nil {
			return errCrossOrigin
		}
		return next(v)
	}
}

func anyOrigin(next handler) handler {
	return func(v *visit) error {
		v.w.Header().Set("Access-Control-Allow-Origin", "*")
		return next(v)
	}
}
