package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
)

// addSingleSignOn gives the api function the settings of the company's sign-in. Only the client's secret is in
// Parameter Store: were the rest there too, a failed read would let in those whom the settings keep out.
func addSingleSignOn(stack awscdk.Stack, api awslambda.Function) {
	for _, setting := range []struct{ parameter, variable, description string }{
		{"OidcIssuer", "FEEDME_OIDC_ISSUER", "the address of an OpenID Connect provider"},
		{"OidcClientId", "FEEDME_OIDC_CLIENT_ID", "FeedMe's client id at that provider"},
		{"OidcDomains", "FEEDME_OIDC_DOMAINS", "the e-mail domains that may sign in"},
		{"OidcGroups", "FEEDME_OIDC_GROUPS", "the groups that may sign in"},
		{"OidcSession", "FEEDME_OIDC_SESSION", "how long a sign-in lasts, such as 8h"},
		{"OidcRequired", "FEEDME_OIDC_REQUIRED", "true, if people must sign in there"},
	} {
		value := newOption(stack, setting.parameter, ".+", setting.description)
		api.AddEnvironment(&setting.variable, value, nil)
	}
}
