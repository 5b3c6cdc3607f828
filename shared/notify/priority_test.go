package notify

import (
	"strings"
	"testing"

	"feedme/shared/domain"
)

func TestPriorities(t *testing.T) {
	for _, c := range []struct {
		kind    domain.DestinationKind
		mention string
		loud    []string
		silent  string
	}{
		{domain.Slack, "@here, U024BE7LH S0614TZR7", []string{"<!here> <@U024BE7LH> <!subteam^S0614TZR7>"}, ""},
		{domain.Discord, "<@&42>", []string{`"content":"<@&42>"`, `"roles"`}, `"flags":4096`},
		{domain.Teams, "ada@example.org", []string{`"text":"<at>ada@example.org</at>"`, `"id":"ada@example.org"`}, ""},
		{domain.GoogleChat, "@all", []string{`"text":"<users/all>"`}, ""},
		{domain.Mattermost, "@on-call", []string{`"text":"@on-call"`, `"priority":"urgent"`}, `"silent":true`},
		{domain.Telegram, "@ada", []string{`@ada\n`}, `"disable_notification":true`},
		{domain.Ntfy, "", []string{`"priority":5`}, `"priority":2`},
	} {
		t.Run(string(c.kind), func(t *testing.T) {
			to := destination(c.kind, "http://127.0.0.1")
			to.Mention = c.mention
			if err := Check(to); err != nil {
				t.Fatal(err)
			}
			expectSignals := func(loud, silent bool, items ...Item) {
				t.Helper()
				post, _ := KindOf(c.kind).request(to, Message{Type: TypeDelivered, Items: items})
				body := string(post.body)
				for _, signal := range c.loud {
					if strings.Contains(body, signal) != loud {
						t.Errorf("%q should be there: %v, in %s", signal, loud, body)
					}
				}
				if c.silent != "" && strings.Contains(body, c.silent) != silent {
					t.Errorf("%q should be there: %v, in %s", c.silent, silent, body)
				}
			}

			normal := Item{Title: "Ping " + c.mention}
			critical := Item{Title: "Down", Priority: domain.Critical}
			low := Item{Title: "Note", Priority: domain.Low}
			resolution := Item{Title: "Up again", Priority: domain.Critical, Resolved: true}
			expectSignals(false, false, normal)
			expectSignals(true, false, critical)
			expectSignals(false, true, low)
			expectSignals(false, true, resolution)
			expectSignals(true, false, low, critical)
			expectSignals(false, false, low, normal)
		})
	}
}
