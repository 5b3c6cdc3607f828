package auth

import (
	"time"

	"feedme/shared/domain"
)

var (
	// ErrMustLink answers the session of a person who has yet to link their account where that is required. It comes
	// with the Caller, who may do that and nothing else.
	ErrMustLink = domain.ErrUnauthorized.Errorf(
		"this FeedMe requires the company's sign-in; open it in a browser, and link your account there")
	errLapsed = domain.ErrUnauthorized.Errorf(
		"your company sign-in has run out; sign in again in a browser, and this token will work again")
)

// checkVouched ends a person's access when the company has not vouched for them lately. The time is theirs and not
// each token's, so that nobody can outlast it by trading a session for a sign-in link or an API token.
func (s *Service) checkVouched(caller Caller) error {
	token, person := caller.Token, caller.User
	recent := func(vouched time.Time) bool { return s.Now().Before(vouched.Add(s.SSO.SessionLife)) }
	switch {
	case !s.SSO.Enabled() || token.Kind == domain.InboxToken:
		return nil
	case token.Holder == domain.OperatorHolder && (token.Kind == domain.SignInToken || recent(token.Created)):
		return nil // the operator's link stands in for one sign-in, as when the provider is down
	case !person.Linked() && s.SSO.Required && token.Kind == domain.SessionToken:
		return ErrMustLink
	case !person.Linked() || recent(person.Vouched):
		return nil
	}
	return errLapsed
}
