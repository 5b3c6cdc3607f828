package config_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestASigningSecretIsAVariableInTheFile(t *testing.T) {
	a := hosttest.New(t)
	ada, bob := a.User("Ada"), a.User("Bob")
	slack := ada.SlackApp()
	config := hosttest.Call[wire.Config](ada.Caller, http.MethodGet, "/v1/config", nil)
	for _, path := range []string{"/v1/config", "/v1/destinations", "/v1/me"} {
		if shown := hosttest.Call[json.RawMessage](ada.Caller, http.MethodGet, path, nil); strings.Contains(string(shown), slack.Secret) {
			t.Errorf("%s shows the secret", path)
		}
	}
	apply := func(user hosttest.User, variables map[string]string) error {
		_, err := user.Client.Apply(t.Context(), wire.Apply{Config: config, Variables: variables})
		return err
	}

	variables := map[string]string{"FEEDME_DESTINATION_SLACK": slack.Channel.URL}
	if err := apply(bob, variables); err == nil {
		t.Error("a new destination did without its secret's variable")
	}
	variables["FEEDME_SIGNING_SLACK"] = slack.Secret
	a.Must(apply(bob, variables))
	a.Must(apply(ada, nil))
	for _, user := range []hosttest.User{ada, bob} {
		stored, err := a.Store.User(t.Context(), user.Team, user.ID)
		if a.Must(err); stored.Destinations[0].SigningSecret != slack.Secret {
			t.Errorf("%s has the secret %q", user.Name, stored.Destinations[0].SigningSecret)
		}
	}

	config.Destinations[0].SigningSecret = &slack.Secret
	if err := apply(ada, nil); err == nil || strings.Contains(err.Error(), slack.Secret) {
		t.Errorf("a secret that is written out gives %v", err)
	}
}
