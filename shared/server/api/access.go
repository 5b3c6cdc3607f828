package api

import (
	"net/http"
	"net/url"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

// access says whose token a route takes.
type access int

const (
	users access = iota
	operator
	// either leaves it to the service to say what the operator, an admin or a user may do.
	either
	// anyone is for routes that carry a credential of their own.
	anyone
)

var accessNotes = map[access]string{
	users:    "Takes a user's token. With the " + wire.ActAsHeader + " header, acts for a shared channel that the user manages.",
	operator: "Takes the operator's token.",
	either:   "Takes a user's token or the operator's.",
}

func bearer(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// authorize finds the caller. It runs before the body is read, so a stranger learns nothing from validation.
func (a *api) authorize(r *http.Request, who access) (service.Caller, error) {
	if who == anyone {
		return service.Caller{}, nil
	}
	caller, err := a.service.Authenticate(r.Context(), bearer(r), domain.APIToken, domain.InboxToken)
	channel := r.Header.Get(wire.ActAsHeader)
	switch {
	case err != nil:
	case caller.Token.Kind == domain.InboxToken:
		err = domain.ErrForbidden.Errorf("an inbox's token can only push alerts; use a user's token")
	case who == operator && !caller.Operator:
		err = domain.ErrForbidden.Errorf("this needs the operator's token")
	case who == users && caller.Operator:
		err = domain.ErrForbidden.Errorf("the operator has no feeds or history; use a user's token")
	case channel != "" && !caller.Operator:
		if name, unescapeErr := url.PathUnescape(channel); unescapeErr == nil {
			channel = name
		}
		caller.User, err = a.service.ActAs(r.Context(), caller.User, channel)
	}
	return caller, err
}
