package sso

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const googleIssuer = "https://accounts.google.com"

// claims are what a provider says about a person, in an ID token or at its userinfo endpoint.
type claims struct {
	Name          string    `json:"name"`
	Username      string    `json:"preferred_username"`
	Email         string    `json:"email"`
	EmailVerified *flag     `json:"email_verified"`
	Groups        oneOrMany `json:"groups"`
	// HostedDomain is the Google Workspace that manages the account.
	HostedDomain string `json:"hd"`
}

// flag is a boolean, which Amazon Cognito writes as a string.
type flag bool

func (f *flag) UnmarshalJSON(data []byte) error {
	*f = strings.Trim(string(data), `"`) == "true"
	return nil
}

// oneOrMany is a list of strings, which some providers write as a bare string when it has one item.
type oneOrMany []string

func (o *oneOrMany) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) == nil {
		*o = []string{one}
		return nil
	}
	return json.Unmarshal(data, (*[]string)(o))
}

// completedBy takes from other claims what these lack. An address and its verification come from the same place,
// or one address could be vouched for by the flag of another.
func (c claims) completedBy(other claims) claims {
	c.Name = cmp.Or(c.Name, other.Name)
	c.Username = cmp.Or(c.Username, other.Username)
	if c.Email == "" || c.EmailVerified == nil && other.Email != "" {
		c.Email = other.Email
		c.EmailVerified = other.EmailVerified
	}
	if c.Groups == nil {
		c.Groups = other.Groups
	}
	return c
}

// verifiedDomain returns the domain of the person's address, or "" if the provider does not vouch for it.
func (c claims) verifiedDomain(issuer string) string {
	at := strings.LastIndex(c.Email, "@")
	if at < 0 || c.EmailVerified == nil || !*c.EmailVerified {
		return ""
	}
	if issuer == googleIssuer && c.HostedDomain == "" {
		// Anyone can make a private Google account under their work address, and keep it when they leave.
		return ""
	}
	return strings.Map(lowerASCII, c.Email[at+1:])
}

// lowerASCII leaves other letters alone: Unicode's lower case would turn the Kelvin sign into a k.
func lowerASCII(r rune) rune {
	if 'A' <= r && r <= 'Z' {
		return r + 'a' - 'A'
	}
	return r
}

// teamOf returns the team of the first group, or else of the domain, that admits a person.
func (s Settings) teamOf(person claims) (team string, admitted bool) {
	for _, group := range s.Groups {
		if slices.Contains(person.Groups, group.Name) {
			return group.Team, true
		}
	}
	verified := person.verifiedDomain(s.Issuer)
	for _, domain := range s.Domains {
		if domain.Name == verified {
			return domain.Team, true
		}
	}
	return "", false
}
