//go:build aws

package awstest

import (
	"net/http"
	"net/http/cookiejar"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/host/onlambda"
	"feedme/shared/sso"
	"feedme/shared/sso/ssotest"
	"feedme/shared/wire"
)

// slackPress has two members press a button, and expects the count back at their response_url.
func slackPress(s *stack, o *world) {
	const secret, responses = "a-signing-secret", "/chat/responses"
	ops := s.chatter(o, "ops", domain.Instant)
	destination := call[wire.Page[wire.Destination]](s, ops.Token, http.MethodGet, "/v1/destinations", nil).Items[0]
	change := wire.DestinationChange{SigningSecret: new(secret)}
	call[client.None](s, ops.Token, http.MethodPatch, "/v1/destinations/"+destination.ID, change)
	ops.push(s, `{"title": "A new release"}`)

	up := hosttest.Request{Body: o.chat(ops.path)[0]}.Buttons()[0][0]
	for _, member := range []string{"U1", "U2"} {
		press := hosttest.SlackPress{At: time.Now(), Member: member, Button: up, ResponseURL: o.url + responses}
		if status := press.Send(s.T, s.url, secret); status != http.StatusOK {
			s.Errorf("a press was answered %d", status)
		}
	}
	s.drain()
	shown := o.chat(responses)
	if counts := s.counts(ops.User, "").User; counts.Up != 1 || len(shown) == 0 || !strings.Contains(shown[len(shown)-1], " · 2") {
		s.Errorf("the counts are %+v, and Slack was sent %q", counts, shown)
	}
}

func TestSingleSignOn(t *testing.T) {
	s, provider := deploy(t), ssotest.Start(t)
	variables := s.functions["api"].Environment.Variables
	for name, value := range map[string]string{
		sso.IssuerVariable: provider.Issuer(), sso.ClientIDVariable: provider.ClientID, sso.DomainsVariable: "example.com",
	} {
		if _, declared := variables[name]; !declared {
			t.Errorf("the template does not give api %s", name)
		}
		variables[name] = value
	}
	_, err := ssm.NewFromConfig(s.as("test")).PutParameter(t.Context(), &ssm.PutParameterInput{
		Name:      new(path.Join(variables["FEEDME_SECRETS"], onlambda.OIDCClientSecret)),
		Value:     &provider.ClientSecret,
		Type:      types.ParameterTypeSecureString,
		Overwrite: new(true),
	})
	must(t, err)

	jar, err := cookiejar.New(nil)
	must(t, err)
	browse := func(method, address string) (next, page string) {
		request, err := http.NewRequestWithContext(t.Context(), method, address, nil)
		must(t, err)
		response, err := (&http.Client{Jar: jar}).Do(request)
		must(t, err)
		defer response.Body.Close()
		return strings.TrimPrefix(response.Header.Get("Refresh"), "0; url="), string(readAll(response.Body))
	}
	provider.QueueUser(ssotest.Employee("ada"))
	atProvider, _ := browse(http.MethodPost, s.url+"/sso/signin")
	if _, page := browse(http.MethodGet, atProvider); !strings.Contains(page, "Signed in as <bdi>ada") {
		t.Errorf("the sign-in ended at %s\n%s", page, s.functions["api"].logged())
	}
}
