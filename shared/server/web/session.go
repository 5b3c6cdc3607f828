package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/service/accounts"
	"feedme/shared/service/auth"
)

// cookieName differs between deployments, because browsers share cookies among a host's ports.
func (v *visit) cookieName(purpose string) string {
	if v.secure() {
		purpose = "__Host-" + purpose
	}
	return purpose + "-" + domain.HashID(6, v.config.BaseURL)
}

func (v *visit) secure() bool { return strings.HasPrefix(v.config.BaseURL, "https:") }

func (v *visit) cookie(purpose string) string {
	if c, err := v.r.Cookie(v.cookieName(purpose)); err == nil {
		return c.Value
	}
	return ""
}

// setCookie with a negative life removes the cookie.
func (v *visit) setCookie(purpose, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: v.cookieName(purpose), Value: value, Path: "/", MaxAge: int(life.Seconds()),
		HttpOnly: true, Secure: v.secure(), SameSite: http.SameSiteLaxMode,
	})
}

const (
	sessionCookie = "feedme"
	flashCookie   = "feedme-flash"
)

var errSignedOut = domain.ErrUnauthorized.Errorf("you are not signed in")

func (v *visit) session() (auth.Caller, error) {
	caller, err := v.svc.Auth.Authenticate(v.ctx, v.cookie(sessionCookie), domain.SessionToken)
	if errors.Is(err, domain.ErrUnauthorized) && !errors.Is(err, auth.ErrMustLink) {
		err = errSignedOut
	}
	return caller, err
}

// identify reads who is signed in, and whom they act for.
func (v *visit) identify() error {
	caller, err := v.session()
	if err != nil {
		return err
	}
	v.caller = caller
	v.User = caller.User
	if named := v.r.PathValue("channel"); named != "" {
		channel, err := v.svc.Accounts.ActAs(v.ctx, caller.User, named, slices.Contains(openToGuests, v.r.Pattern))
		if err != nil {
			return err
		}
		v.User = channel
		v.Root = "/as/" + channel.ID + "/"
	}
	return nil
}

// invitee finds whom a sign-in link is for, without spending it.
func (v *visit) invitee() (domain.User, error) {
	caller, err := v.svc.Auth.Authenticate(v.ctx, v.r.PathValue("token"), domain.SignInToken)
	if errors.Is(err, domain.ErrUnauthorized) {
		err = accounts.ErrSignInUsed
	}
	return caller.User, err
}

// signInPage asks for a press, because link previews would spend the link.
func (v *visit) signInPage() error {
	user, err := v.invitee()
	if errors.Is(err, accounts.ErrSignInUsed) {
		if _, err := v.session(); err == nil {
			return v.doneWithWarning("", "That sign-in link no longer works. You are still signed in.")
		}
	}
	if err != nil {
		return err
	}
	return v.render("signin", "Sign in", user)
}

func (v *visit) signIn() error {
	secret, err := v.spendSignInLink()
	if _, refused := domain.RefusalOf(err); refused {
		return v.redirect(v.Path()) // the link's page says what is wrong with it
	}
	if err != nil {
		return err
	}
	v.setCookie(sessionCookie, secret, accounts.SessionLife)
	return v.redirect("/")
}

// spendSignInLink returns the secret of a new session.
func (v *visit) spendSignInLink() (string, error) {
	user, err := v.invitee()
	if err != nil {
		return "", err
	}
	if err := v.readForm(); err != nil {
		return "", err
	}
	if user.Invited {
		if err := v.svc.Settings.GuessZone(v.ctx, user, v.field("zone")); err != nil {
			return "", err
		}
	}
	return v.svc.Accounts.SignIn(v.ctx, v.r.PathValue("token"), domain.SessionToken, browserName(v.r.UserAgent()))
}

func (v *visit) signOut() error {
	if err := v.svc.Accounts.SignOut(v.ctx, v.Person(), v.caller.Token.ID); err != nil {
		return err
	}
	v.setCookie(sessionCookie, "", -time.Second)
	return v.redirect("/")
}
