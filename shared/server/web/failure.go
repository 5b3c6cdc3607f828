package web

import (
	"errors"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service/accounts"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

// explain returns the status and the sentence for an error. A refusal is shown as it is. Any other error is
// logged, and the user learns only that there was one.
func (v *visit) explain(err error) (status int, message string) {
	kind, refused := domain.RefusalOf(err)
	switch {
	case !refused:
		if v.ctx.Err() == nil {
			v.config.Log.Error("a page failed", "route", v.r.Pattern, "error", err) // the path may hold a token
		}
		return http.StatusInternalServerError, "The fault is FeedMe’s, and it has been logged. Try again in a moment."
	case err.Error() == string(domain.ErrNotFound):
		return http.StatusNotFound, notFoundMessage
	}
	return wire.Statuses[kind], sentence(err.Error())
}

const notFoundMessage = "There is nothing at this address. It may have been deleted, or be too old for the history."

// fail shows an error as a page of its own.
func (v *visit) fail(err error) {
	status, message := v.explain(err)
	page := "problem"
	title := "That did not work"
	switch {
	case status == http.StatusInternalServerError:
		title = "Something went wrong"
	case errors.Is(err, accounts.ErrSignInUsed):
		page = "signedout"
		title = "This sign-in link was used or has expired"
	case errors.Is(err, auth.ErrMustLink):
		page = "mustlink"
		title = "Link your account"
	case status == http.StatusUnauthorized:
		page = "signedout"
		title = "Sign in"
	case errors.Is(err, auth.ErrBadLink):
		title = "This link no longer works"
	case status == http.StatusNotFound:
		title = "Not found"
		message = notFoundMessage
	}
	v.status = status
	v.Problem = "" // the page that had the refused form cannot be shown
	fromProgram := v.wantsPart() || v.r.Method == http.MethodPost && !v.fromBrowser()
	if fromProgram || v.renderLayout(page, title, message) != nil {
		_ = v.writeText(message)
	}
}

func (v *visit) notFound() error {
	_ = v.identify() // only so that someone who is signed in keeps the navigation
	return domain.ErrNotFound
}
