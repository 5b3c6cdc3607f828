// Package sso signs people in at a company's OpenID Connect provider, by the code flow with PKCE, state and nonce.
//
// NewAttempt makes the secrets of one sign-in, which the browser keeps. Provider.Address is where it goes to sign in,
// and Provider.Identify checks what it brings back and applies the operator's Settings. What an Identity may then do
// in FeedMe is up to the caller.
package sso

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// CallbackPath is where the provider sends the browser back to.
const CallbackPath = "/sso/callback"

const requestTimeout = 8 * time.Second

// ErrProvider marks a failure of the provider, or of its set-up. The details are for the operator's log.
var ErrProvider = errors.New("single sign-on failed")

// ErrStale answers a browser that comes back without the attempt that it set out with.
var ErrStale = domain.ErrForbidden.Errorf(
	"this sign-in took too long, was used already or was begun in another browser; start it again")

// Attempt is the secrets that tie the provider's answer to the browser which asked.
type Attempt struct {
	State    string
	Nonce    string
	Verifier string
}

// NewAttempt returns fresh secrets.
func NewAttempt() Attempt {
	return Attempt{State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
}

// Identity is a person whom the provider vouches for and the operator admits.
type Identity struct {
	// ID is a hash of the issuer and the subject. Unlike a name or an address, those never pass to someone else.
	ID string
	// Names are what a new user could be called, the best first. There is at least one.
	Names []string
	// Team is the id or name of the team that a new user joins.
	Team string
}

// Provider is the company's OpenID Connect provider. It is safe for concurrent use.
type Provider struct {
	Settings
	callback string
	now      func() time.Time
	// client is not the guarded one: the operator chose the provider, which is often on a private network.
	client     *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

// New returns a provider. It is first asked at the first sign-in, so FeedMe starts, and fast, without it.
func New(settings Settings, baseURL string, now func() time.Time) *Provider {
	return &Provider{
		Settings: settings,
		callback: baseURL + CallbackPath,
		now:      now,
		client:   &http.Client{Timeout: requestTimeout},
	}
}

// Address returns the provider's page at which an attempt signs in.
func (p *Provider) Address(ctx context.Context, attempt Attempt) (string, error) {
	provider, err := p.discover(oidc.ClientContext(ctx, p.client))
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrProvider, err)
	}
	challenge := oauth2.S256ChallengeOption(attempt.Verifier)
	return p.oauth(provider).AuthCodeURL(attempt.State, oidc.Nonce(attempt.Nonce), challenge), nil
}

// Identify returns who signed in, given the query that the browser came back with.
func (p *Provider) Identify(ctx context.Context, attempt Attempt, answer url.Values) (Identity, error) {
	if attempt.State == "" || answer.Get("state") != attempt.State {
		return Identity{}, ErrStale
	}
	if code := answer.Get("error"); code != "" {
		cause := text.Shorten(text.Line(cmp.Or(answer.Get("error_description"), code)), 200)
		return Identity{}, domain.ErrForbidden.Errorf("your company's sign-in page did not let you through: %s", cause)
	}
	subject, person, err := p.redeem(oidc.ClientContext(ctx, p.client), attempt, answer.Get("code"))
	if err != nil {
		return Identity{}, fmt.Errorf("%w: %w", ErrProvider, err)
	}
	team, admitted := p.teamOf(person)
	if !admitted {
		return Identity{}, notAdmitted(person, p.Settings)
	}
	names := []string{person.Name, person.Username, person.Email, "Someone"}
	names = slices.DeleteFunc(names, func(name string) bool { return text.Line(name) == "" })
	return Identity{ID: domain.HashID(40, p.Issuer, subject), Names: names, Team: team}, nil
}

func notAdmitted(person claims, settings Settings) error {
	who := text.Shorten(text.Line(cmp.Or(person.Email, person.Username, "this account")), 100)
	if len(settings.Groups) == 0 && person.verifiedDomain(settings.Issuer) == "" {
		return domain.ErrForbidden.Errorf("your company's sign-in does not vouch for the e-mail address of %s, "+
			"so it cannot be used here; ask whoever runs this FeedMe", who)
	}
	return domain.ErrForbidden.Errorf("the domains and groups that may use this FeedMe do not include %s; "+
		"sign in with another account, or ask whoever runs it", who)
}

// redeem trades a code for the provider's signed word on who signed in.
func (p *Provider) redeem(ctx context.Context, attempt Attempt, code string) (subject string, person claims, err error) {
	provider, err := p.discover(ctx)
	if err != nil {
		return "", claims{}, err
	}
	tokens, err := p.oauth(provider).Exchange(ctx, code, oauth2.VerifierOption(attempt.Verifier))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // whose own text may quote the secret
		return "", claims{}, fmt.Errorf("the provider refused the code with %s %q; check the client's id and secret",
			refused.Response.Status, refused.ErrorCode)
	}
	if err != nil {
		return "", claims{}, fmt.Errorf("redeeming the code: %w", err)
	}
	signed, _ := tokens.Extra("id_token").(string) // a missing one fails to verify
	token, err := provider.Verifier(&oidc.Config{ClientID: p.ClientID, Now: p.now}).Verify(ctx, signed)
	if err != nil {
		return "", claims{}, fmt.Errorf("verifying the ID token: %w", err)
	}
	if token.Nonce != attempt.Nonce || token.Subject == "" {
		return "", claims{}, errors.New("the ID token is for another sign-in, or names nobody")
	}
	if err := token.Claims(&person); err != nil {
		return "", claims{}, fmt.Errorf("reading the ID token's claims: %w", err)
	}
	if !p.lacksClaims(person) || provider.UserInfoEndpoint() == "" {
		return token.Subject, person, nil
	}
	more, err := userInfo(ctx, provider, tokens, token.Subject)
	return token.Subject, person.completedBy(more), err
}

// lacksClaims reports whether an ID token leaves out something that the settings ask about. In the code flow a
// provider may keep all such claims for its userinfo endpoint (OpenID Connect Core 1.0, section 5.4).
func (s Settings) lacksClaims(person claims) bool {
	lacksAddress := person.Email == "" || person.EmailVerified == nil
	return len(s.Domains) > 0 && lacksAddress || len(s.Groups) > 0 && person.Groups == nil
}

func userInfo(ctx context.Context, provider *oidc.Provider, tokens *oauth2.Token, subject string) (claims, error) {
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(tokens))
	if err != nil {
		return claims{}, fmt.Errorf("asking the userinfo endpoint: %w", err)
	}
	if info.Subject != subject {
		return claims{}, errors.New("the userinfo endpoint describes someone other than the ID token does")
	}
	var person claims
	if err := info.Claims(&person); err != nil {
		return claims{}, fmt.Errorf("reading the userinfo endpoint's claims: %w", err)
	}
	return person, nil
}

// discover reads the provider's description of itself, once.
func (p *Provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if err := p.CheckSecret(); err != nil {
		return nil, err
	}
	if provider := p.discovered.Load(); provider != nil {
		return provider, nil
	}
	provider, err := oidc.NewProvider(ctx, p.Issuer)
	if err != nil {
		return nil, fmt.Errorf("discovering %s: %w", p.Issuer, err)
	}
	p.discovered.Store(provider)
	return provider, nil
}

func (p *Provider) oauth(provider *oidc.Provider) *oauth2.Config {
	scopes := []string{oidc.ScopeOpenID, "email", "profile"}
	// No standard has this scope. Some providers need it, and the others refuse a request that names it.
	if len(p.Groups) > 0 && offersScope(provider, "groups") {
		scopes = append(scopes, "groups")
	}
	return &oauth2.Config{
		ClientID:     p.ClientID,
		ClientSecret: p.ClientSecret,
		Endpoint:     provider.Endpoint(),
		RedirectURL:  p.callback,
		Scopes:       scopes,
	}
}

func offersScope(provider *oidc.Provider, scope string) bool {
	var offered struct {
		Scopes []string `json:"scopes_supported"`
	}
	return provider.Claims(&offered) == nil && slices.Contains(offered.Scopes, scope)
}
