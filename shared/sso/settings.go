package sso

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"feedme/shared/domain"
)

// The environment variables that set up single sign-on. On AWS the secret is in Parameter Store instead.
const (
	IssuerVariable   = "FEEDME_OIDC_ISSUER"
	ClientIDVariable = "FEEDME_OIDC_CLIENT_ID"
	SecretVariable   = "FEEDME_OIDC_CLIENT_SECRET"
	DomainsVariable  = "FEEDME_OIDC_DOMAINS"
	GroupsVariable   = "FEEDME_OIDC_GROUPS"
	SessionVariable  = "FEEDME_OIDC_SESSION"
	RequiredVariable = "FEEDME_OIDC_REQUIRED"
)

// The default and the bounds of Settings.SessionLife.
const (
	defaultSessionLife  = 24 * time.Hour
	shortestSessionLife = 5 * time.Minute
	longestSessionLife  = 90 * 24 * time.Hour
)

// Settings are the operator's choices. The zero value leaves single sign-on off.
type Settings struct {
	Issuer       string
	ClientID     string
	ClientSecret string
	// Domains and Groups say who may sign in, and which team a newcomer joins.
	Domains []Admission
	Groups  []Admission
	// SessionLife is how long one sign-in at the provider gives access.
	SessionLife time.Duration
	// Required turns away people who have not signed in at the provider.
	Required bool
}

// Admission lets the people of one e-mail domain or group in.
type Admission struct {
	Name string
	// Team is the id or name of the team that they join.
	Team string
}

// Enabled reports whether there is a provider to sign in at.
func (s Settings) Enabled() bool { return s.Issuer != "" }

// ReadSettings reads and checks the environment variables. It accepts a missing secret: see CheckSecret.
func ReadSettings(getenv func(string) string) (Settings, error) {
	read := func(name string) string { return strings.TrimSpace(getenv(name)) }
	settings := Settings{
		Issuer:       read(IssuerVariable),
		ClientID:     read(ClientIDVariable),
		ClientSecret: read(SecretVariable),
		Domains:      readAdmissions(read(DomainsVariable)),
		Groups:       readAdmissions(read(GroupsVariable)),
		SessionLife:  defaultSessionLife,
	}
	for i, admission := range settings.Domains {
		settings.Domains[i].Name = strings.ToLower(strings.TrimPrefix(admission.Name, "@"))
	}
	var err error
	if written := read(RequiredVariable); written != "" {
		settings.Required, err = strconv.ParseBool(written)
		if err != nil {
			return Settings{}, fmt.Errorf("%s is %q; write true or false", RequiredVariable, written)
		}
	}
	if written := read(SessionVariable); written != "" {
		settings.SessionLife, err = time.ParseDuration(written)
		if err != nil || settings.SessionLife < shortestSessionLife || settings.SessionLife > longestSessionLife {
			return Settings{}, fmt.Errorf("%s is %q; write a time from 5m to 2160h, such as 8h", SessionVariable, written)
		}
	}
	if !settings.Enabled() {
		if settings.Required {
			return Settings{}, fmt.Errorf("%s needs %s", RequiredVariable, IssuerVariable)
		}
		return Settings{}, nil
	}
	return settings, settings.check()
}

// readAdmissions reads a list such as "example.com, example.org=research".
func readAdmissions(list string) []Admission {
	var admissions []Admission
	for entry := range strings.SplitSeq(list, ",") {
		name, team, hasTeam := strings.Cut(entry, "=")
		if !hasTeam {
			team = domain.DefaultTeam
		}
		if name = strings.TrimSpace(name); name != "" {
			admissions = append(admissions, Admission{Name: name, Team: strings.TrimSpace(team)})
		}
	}
	return admissions
}

func (s Settings) check() error {
	switch {
	case !isSecure(s.Issuer):
		return fmt.Errorf("%s must be an https address, such as https://accounts.google.com", IssuerVariable)
	case strings.Contains(s.Issuer, "/.well-known/"):
		return fmt.Errorf("%s must end before /.well-known/", IssuerVariable)
	case s.ClientID == "":
		return fmt.Errorf("%s needs %s", IssuerVariable, ClientIDVariable)
	case len(s.Domains)+len(s.Groups) == 0:
		return fmt.Errorf("say who may sign in, with %s or %s", DomainsVariable, GroupsVariable)
	}
	for _, admission := range s.Domains {
		if strings.ContainsAny(admission.Name, "@*/; ") {
			return fmt.Errorf("%s has %q; list whole domains with commas between them, such as example.com,example.org",
				DomainsVariable, admission.Name)
		}
	}
	return nil
}

// CheckSecret returns an error if there is a provider but no secret for it.
func (s Settings) CheckSecret() error {
	if s.Enabled() && s.ClientSecret == "" {
		return errors.New(IssuerVariable + " needs " + SecretVariable)
	}
	return nil
}

// isSecure reports whether nobody on the network could read or change what an address answers.
func isSecure(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Hostname() == "" {
		return false
	}
	ip, _ := netip.ParseAddr(parsed.Hostname()) // a name gives the zero address, which is not loopback
	onLoopback := ip.IsLoopback() || parsed.Hostname() == "localhost"
	return parsed.Scheme == "https" || parsed.Scheme == "http" && onLoopback
}
