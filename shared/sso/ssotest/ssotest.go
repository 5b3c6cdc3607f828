// Package ssotest runs an OpenID Connect provider on loopback, for tests.
package ssotest

import (
	"testing"
	"time"

	"github.com/oauth2-proxy/mockoidc"

	"feedme/shared/sso"
)

// Provider signs in whoever was queued last, without asking.
type Provider struct{ *mockoidc.MockOIDC }

// Start runs a provider until the test ends.
func Start(t testing.TB) Provider {
	t.Helper()
	server, err := mockoidc.Run()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Shutdown() })
	return Provider{server}
}

// Settings admit the verified addresses of example.com to the default team.
func (p Provider) Settings() sso.Settings {
	return sso.Settings{
		Issuer:       p.Issuer(),
		ClientID:     p.ClientID,
		ClientSecret: p.ClientSecret,
		Domains:      []sso.Admission{{Name: "example.com", Team: "default"}},
		SessionLife:  24 * time.Hour,
	}
}

// Employee returns a person with a verified address at example.com.
func Employee(name string, groups ...string) *mockoidc.MockUser {
	return &mockoidc.MockUser{
		Subject:           "subject of " + name,
		Email:             name + "@example.com",
		EmailVerified:     true,
		PreferredUsername: name,
		Groups:            groups,
	}
}
