package api

import (
	"net/http"
	"net/url"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

// access says whose token a route takes.
type access int

const (
	userOnly access = iota
	// userOrGuest is userOnly, but may also act for an open channel that the user does not manage.
	userOrGuest
	operatorOnly
	// userOrOperator leaves it to the service to say what the operator, an admin or a user may do.
	userOrOperator
	// anyone is for routes that carry a credential of their own.
	anyone
)

var accessNotes = map[access]string{
	userOnly: "Takes a user's token. " +
		"With the " + wire.ActAsHeader + " header, acts for a shared channel that the user manages.",
	userOrGuest: "Takes a user's token. " +
		"With the " + wire.ActAsHeader + " header, acts for a shared channel that is open, or that the user manages.",
	operatorOnly:   "Takes the operator's token.",
	userOrOperator: "Takes a user's token or the operator's.",
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// admit finds the caller, or answers with a refusal and reports false. It runs before the body is read, so a
// stranger learns nothing from validation.
func (a *api) admit(w http.ResponseWriter, r *http.Request, needed access) (auth.Caller, bool) {
	w.Header().Set("Cache-Control", "no-store")
	caller, err := a.authorize(r, needed)
	if err != nil {
		a.writeError(w, r, err)
	}
	return caller, err == nil
}

func (a *api) authorize(r *http.Request, needed access) (auth.Caller, error) {
	if needed == anyone {
		return auth.Caller{}, nil
	}
	caller, err := a.service.Auth.Authenticate(r.Context(), bearer(r), domain.APIToken, domain.InboxToken)
	switch {
	case err != nil:
		return caller, err
	case caller.Token.Kind == domain.InboxToken:
		return caller, domain.ErrForbidden.Errorf("an inbox's token can only push alerts; use a user's token")
	case needed == operatorOnly && !caller.Operator:
		return caller, domain.ErrForbidden.Errorf("this needs the operator's token")
	case (needed == userOnly || needed == userOrGuest) && caller.Operator:
		return caller, domain.ErrForbidden.Errorf("the operator has no feeds or history; use a user's token")
	}
	if channel := channelOf(r); channel != "" && !caller.Operator {
		caller.User, err = a.service.Accounts.ActAs(r.Context(), caller.User, channel, needed == userOrGuest)
	}
	return caller, err
}

// channelOf returns the shared channel that a request acts for, if any. Its name may be percent-encoded, since
// a header cannot carry every character.
func channelOf(r *http.Request) string {
	channel := r.Header.Get(wire.ActAsHeader)
	if decoded, err := url.PathUnescape(channel); err == nil {
		return decoded
	}
	return channel
}
