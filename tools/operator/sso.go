package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"feedme/shared/host/onlambda"
	"feedme/shared/sso"
)

// otherSettings are those that make passes to the stack along with the issuer.
var otherSettings = []string{
	sso.ClientIDVariable, sso.DomainsVariable, sso.GroupsVariable, sso.SessionVariable, sso.RequiredVariable,
}

// prepareSingleSignOn checks the settings that make is about to give the stack, and stores the client's secret if one
// is given. The settings go together, so that they can be checked together: without an issuer, none is changed.
func (s stack) prepareSingleSignOn(ctx context.Context) error {
	_, hasIssuer := os.LookupEnv(sso.IssuerVariable)
	for _, variable := range otherSettings {
		if _, given := os.LookupEnv(variable); given && !hasIssuer {
			return fmt.Errorf("give %s together with %s and the other settings of single sign-on",
				variable, sso.IssuerVariable)
		}
	}
	settings, err := sso.ReadSettings(os.Getenv)
	if err != nil {
		return err
	}
	if secret, given := os.LookupEnv(sso.SecretVariable); given {
		if settings.Enabled() && settings.ClientSecret == "" {
			return settings.CheckSecret()
		}
		note("The stack takes its %s from %s.", onlambda.OIDCClientSecret, sso.SecretVariable)
		return s.storeSecret(ctx, onlambda.OIDCClientSecret, strings.TrimSpace(secret))
	}
	stored, err := onlambda.ReadSecrets(ctx, ssm.NewFromConfig(s.config), s.secrets(), onlambda.OIDCClientSecret)
	if err != nil {
		return err
	}
	settings.ClientSecret = stored[onlambda.OIDCClientSecret]
	return settings.CheckSecret()
}
