package web

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/sso"
)

const (
	errandCookie = "feedme-sso"
	errandLife   = 15 * time.Minute
	// maxReturnBytes keeps an errand within the size of a cookie.
	maxReturnBytes = 1500
	leavePath      = "/sso/leave"
)

func (s *site) ssoRoutes() {
	s.handle("POST /sso/signin", sameOrigin(withSSO(withForm((*visit).beginSignIn))))
	s.handle("POST /sso/link", sameOrigin(withSSO(withForm((*visit).beginLinking))))
	s.handle("GET "+leavePath, withSSO((*visit).leavePage))
	s.handle("GET "+sso.CallbackPath, withSSO((*visit).comeBack))
}

// SSO returns the settings of the company's sign-in.
func (v *visit) SSO() sso.Settings { return v.svc.Accounts.SSO.Settings }

// Vouches reports whether a person's access lasts only as long as their sign-in at the provider.
func (v *visit) Vouches(person domain.User) bool {
	return v.SSO().Enabled() && (v.SSO().Required || person.Linked())
}

// withSSO serves a route only where there is a provider, and explains the provider's failures.
func withSSO(next handler) handler {
	return func(v *visit) error {
		if !v.SSO().Enabled() {
			return v.redirect("/") // which says how else to sign in
		}
		err := next(v)
		if !errors.Is(err, sso.ErrProvider) {
			return err
		}
		v.config.Log.Error("a sign-in failed", "error", err)
		v.status = http.StatusBadGateway
		return v.renderLayout("problem", "The company’s sign-in failed", "It did not answer, or not as it should. "+
			"Try again in a moment. Whoever runs this FeedMe will find the cause in its log, and can make you a sign-in link.")
	}
}

// errand is why a browser goes to the provider. It waits in a cookie, so that a stranger's attempts store nothing.
type errand struct {
	sso.Attempt
	// Session is the id of the session that asked to link its account. It is empty for a sign-in.
	Session string
	// Return is the page that a sign-in leads to, and Zone the browser's time zone.
	Return, Zone string
}

func (v *visit) beginSignIn() error {
	signIn := errand{Return: v.back(""), Zone: v.field("zone")}
	if len(signIn.Return) > maxReturnBytes {
		signIn.Return = ""
	}
	return v.begin(signIn)
}

func (v *visit) beginLinking() error {
	caller, err := v.linker()
	if errors.Is(err, domain.ErrUnauthorized) {
		return v.redirect("/") // which says how to sign in
	}
	if err != nil {
		return err
	}
	return v.begin(errand{Session: caller.Token.ID})
}

// linker is who is signed in, even if linking their account is all that they may do.
func (v *visit) linker() (auth.Caller, error) {
	caller, err := v.session()
	if errors.Is(err, auth.ErrMustLink) {
		err = nil
	}
	return caller, err
}

func (v *visit) begin(e errand) error {
	e.Attempt = sso.NewAttempt()
	encoded, err := json.Marshal(e)
	if err != nil {
		return fmt.Errorf("encoding a sign-in: %w", err)
	}
	v.setCookie(errandCookie, base64.RawURLEncoding.EncodeToString(encoded), errandLife)
	return v.redirect(leavePath)
}

// errand returns the zero errand if the browser has none.
func (v *visit) errand() errand {
	var e errand
	encoded, err := base64.RawURLEncoding.DecodeString(v.cookie(errandCookie))
	if err != nil || json.Unmarshal(encoded, &e) != nil {
		return errand{}
	}
	return e
}

// leavePage sends the browser on to the provider. A redirect would not do: the content security policy lets a form
// lead nowhere but here, and browsers hold every redirect that follows a form to that.
func (v *visit) leavePage() error {
	e := v.errand()
	if e.State == "" {
		return v.redirect("/")
	}
	address, err := v.svc.Accounts.SSO.Address(v.ctx, e.Attempt)
	if err != nil {
		return err
	}
	v.w.Header().Set("Refresh", "0; url="+address)
	return v.render("leave", "Sign in", address)
}

// comeBack is where the provider sends the browser. It changes things on a GET, as OpenID Connect has it, but only for
// the browser whose form began the errand.
func (v *visit) comeBack() error {
	e := v.errand()
	identity, err := v.svc.Accounts.SSO.Identify(v.ctx, e.Attempt, v.r.URL.Query())
	if errors.Is(err, sso.ErrStale) {
		if _, err := v.session(); err == nil {
			return v.redirect("/") // as after Back
		}
		return err
	}
	v.setCookie(errandCookie, "", -time.Second)
	switch {
	case err != nil:
		return err
	case e.Session != "":
		return v.finishLinking(e, identity)
	}
	return v.finishSignIn(e, identity)
}

func (v *visit) finishLinking(e errand, identity sso.Identity) error {
	caller, err := v.linker()
	if err != nil {
		return err
	}
	if caller.Token.ID != e.Session {
		return sso.ErrStale // someone else has signed in on this browser meanwhile
	}
	if err := v.svc.Accounts.Link(v.ctx, caller.User, identity); err != nil {
		return err
	}
	return v.done("settings", "Your account is linked. From now on, sign in with your company account. "+
		"Your API tokens work only while that sign-in lasts.")
}

func (v *visit) finishSignIn(e errand, identity sso.Identity) error {
	session, err := v.svc.Accounts.SignInAs(v.ctx, identity, browserName(v.r.UserAgent()))
	if err != nil {
		return err
	}
	v.setCookie(sessionCookie, session.Secret, v.SSO().SessionLife)
	if !session.Joined {
		return v.redirect("/" + e.Return)
	}
	if err := v.svc.Settings.GuessZone(v.ctx, session.Person, e.Zone); err != nil {
		return err
	}
	return v.done("start/sources", "Welcome. You have a new account here, under the name "+session.Person.Name+".")
}
