package notify

import (
	"errors"
	"strings"
	"testing"

	"feedme/shared/domain"
)

func TestInfer(t *testing.T) {
	for address, want := range map[string]domain.DestinationKind{
		"https://hooks.slack.com/services/T/B/x":                                  domain.Slack,
		"https://ptb.discord.com/api/webhooks/1/x":                                domain.Discord,
		"https://a.b.environment.api.powerplatform.com:443/powerautomate/x?sig=y": domain.Teams,
		"https://acme.webhook.office.com/webhookb2/x":                             domain.Teams,
		"https://chat.googleapis.com/v1/spaces/A/messages?key=k&token=t":          domain.GoogleChat,
		"https://chat.example.org/hooks/abcdefghijklmnopqrstuvwxyz":               domain.Mattermost,
		"https://api.telegram.org/bot1:x/sendMessage":                             domain.Telegram,
		" https://NTFY.sh/news ":                                                  domain.Ntfy,
		"https://example.org/hooks/feedme":                                        "",
		"https://hooks.slack.com.example.org/services/x":                          "",
		"https://notdiscord.com/api/webhooks/1/x":                                 "",
		"ada@example.org":         domain.Email,
		"MAILTO:ada@example.org":  domain.Email,
		"ada@":                    domain.Email,
		"Ada <ada@example.org>":   domain.Email,
		"ada:pw@ntfy.example/top": "",
		"%":                       "",
	} {
		if got, ok := Infer(address); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", address, got, ok)
		}
	}
}

func TestCheck(t *testing.T) {
	eachKind(t, func(t *testing.T, d domain.Destination) {
		if err := Check(d); err != nil {
			t.Error(err)
		}
	})
	for want, d := range map[string]domain.Destination{
		"unknown kind":     {Kind: "pager", URL: "https://example.org/" + token},
		"has no url":       {Kind: domain.Desktop, URL: "https://example.org/" + token},
		"one e-mail":       {Kind: domain.Email, URL: "mailto:ada@example.org,eve@example.org"},
		"such as ada@":     {Kind: domain.Email, URL: "mailto:ada@example.org?bcc=" + token},
		"scanners":         {Kind: domain.Email, URL: "mailto:ada@example.org", OneTap: true},
		"kind email":       {Kind: domain.Slack, URL: "mailto:ada@example.org"},
		"kind custom":      {Kind: domain.Slack, URL: "https://example.org/" + token, Body: "{}"},
		"cannot mention":   {Kind: domain.Ntfy, URL: "https://ntfy.sh/" + token, Mention: "@ada"},
		"ID of a member":   {Kind: domain.Slack, URL: "https://example.org/" + token, Mention: "@ada"},
		"needs an address": {Kind: domain.Slack},
		"no scheme":        {Kind: domain.Webhook, URL: "example.org/" + token},
		"without spaces":   {Kind: domain.Webhook, URL: "https://example.org/" + token + " "},
		"the limit":        {Kind: domain.Webhook, URL: "https://example.org/" + strings.Repeat(token, 200)},
		"/services/":       {Kind: domain.Slack, URL: "https://hooks.slack.com/triggers/" + token},
		"Integrations":     {Kind: domain.Discord, URL: "https://discord.com/channels/" + token},
		"Workflows":        {Kind: domain.Teams, URL: "https://acme.webhook.office.com/" + token},
		"quote it":         {Kind: domain.GoogleChat, URL: "https://chat.googleapis.com/v1/spaces/A/messages?key=" + token},
		"chat_id":          {Kind: domain.Telegram, URL: "https://api.telegram.org/bot" + token + "/sendMessage"},
		"sendMessage":      {Kind: domain.Telegram, URL: "https://api.telegram.org/bot" + token, ChatID: "1"},
		"a topic":          {Kind: domain.Ntfy, URL: "https://ntfy.sh/?auth=" + token},
	} {
		if err := Check(d); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestOneTapIsOffWhereLinksAreScanned(t *testing.T) {
	if KindOf(domain.Teams).OneTap || KindOf(domain.GoogleChat).OneTap || KindOf(domain.Webhook).OneTap || KindOf(domain.Desktop).OneTap || !KindOf(domain.Slack).OneTap {
		t.Error("wrong default")
	}
}
