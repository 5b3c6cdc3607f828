//go:build aws

package awstest

import (
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"feedme/shared/domain"
	"feedme/shared/host/onlambda"
	"feedme/tools/template"
)

func TestTheOperatorGetsIn(t *testing.T) {
	s := deploy(t)
	operator, env := built(t, "./tools/operator"), offline(t, s.endpoint, "test")

	welcome := run(t, env, operator, "welcome", "FeedMe", "bin/feedme")
	link := regexp.MustCompile(s.url + `/signin/\S+`).FindString(welcome)
	if link == "" || strings.Contains(welcome, template.LocalToken) {
		t.Fatalf("want a link and no token in %s", welcome)
	}
	direct := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := direct.PostForm(link, nil)
	must(t, err)
	defer response.Body.Close()
	if len(response.Cookies()) == 0 {
		t.Errorf("the link opened no session: %s %s", response.Status, readAll(response.Body))
	}

	if out := run(t, env, "sh", "-c", `eval "$("$0" env FeedMe)" && bin/feedme queues`, operator); !strings.Contains(out, "classify") {
		t.Errorf("no queues in %s", out)
	}
	if out := run(t, env, operator, "retained", "FeedMe"); !strings.Contains(out, "TABLE="+s.tableName) {
		t.Errorf("no way to adopt the table in %s", out)
	}
}

func (s *stack) secretsOf(name string) onlambda.Secrets {
	secrets, err := onlambda.ReadSecrets(s.Context(), ssm.NewFromConfig(s.as("test")), "/feedme/"+name,
		onlambda.OperatorToken, onlambda.SMTPURL, onlambda.MailFrom)
	must(s.T, err)
	return secrets
}

func TestPreparingADeployment(t *testing.T) {
	s := deploy(t)
	operator := built(t, "./tools/operator")
	prepare := func(name string, settings ...string) string {
		return run(t, append(offline(t, s.endpoint, "test"), settings...), "sh", "-c", `"$0" prepare "$1" 2>&1`, operator, name)
	}

	t.Run("a new account", func(t *testing.T) {
		s.gate.outputs.Store(&map[string]string{})
		s.gate.concurrency.Store(10)
		out := prepare("New", "FEEDME_SMTP_URL=smtp://user:hunter2@mail.example", "FEEDME_MAIL_FROM=feedme@example.com")
		first := s.secretsOf("New")
		if len(first) != 3 || !strings.Contains(out, "only 10 Lambda") || !strings.Contains(out, "SmallQuota=true") {
			t.Errorf("it stored %d secrets, and said %s", len(first), out)
		}
		if strings.Contains(out, "hunter2") || strings.Contains(out, first[onlambda.OperatorToken]) {
			t.Errorf("a secret is in %s", out)
		}

		s.gate.concurrency.Store(1000)
		out = prepare("New", "FEEDME_SMTP_URL=")
		delete(first, onlambda.SMTPURL)
		if got := s.secretsOf("New"); !maps.Equal(got, first) || strings.Contains(out, "Warning") || !strings.Contains(out, "SmallQuota=false") {
			t.Errorf("the next time it stored %v, and said %s", got, out)
		}
	})

	t.Run("a stack of format 1 keeps its token", func(t *testing.T) {
		secret := &secretsmanager.CreateSecretInput{Name: new(domain.RandomID(8)), SecretString: new("the-old-token")}
		made, err := secretsmanager.NewFromConfig(s.as("test")).CreateSecret(t.Context(), secret)
		must(t, err)
		s.gate.outputs.Store(&map[string]string{"SecretArn": *made.ARN})
		prepare("Old")
		s.gate.outputs.Store(&map[string]string{})
		prepare("Destroyed", "FEEDME_FORMER_SECRET="+*made.ARN)
		for _, name := range []string{"Old", "Destroyed"} {
			if got := s.secretsOf(name)[onlambda.OperatorToken]; got != "the-old-token" {
				t.Errorf("%s has the token %q", name, got)
			}
		}
	})
}
