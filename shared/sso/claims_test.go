package sso

import "testing"

func TestAPrivateGoogleAccountUnderAWorkAddressHasNoDomain(t *testing.T) {
	person := claims{Email: "ada@example.com", EmailVerified: new(flag(true))}
	if got := person.verifiedDomain(googleIssuer); got != "" {
		t.Errorf("a private account has the domain %q", got)
	}
	person.HostedDomain = "example.com"
	if got := person.verifiedDomain(googleIssuer); got != "example.com" {
		t.Errorf("a managed account has the domain %q", got)
	}
}
