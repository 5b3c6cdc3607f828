package notify

import (
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"feedme/shared/domain"
)

// contract is what a service demands of a request. Paths name JSON fields, without array indexes.
type contract struct {
	bytes int
	// limits bound each string whose path ends so.
	limits map[string]int
	// forbidden must not match a string whose path ends so.
	forbidden map[string]*regexp.Regexp
}

// In the tests, outside text marks its markup with the word "evil".
var (
	markdownEvil = `(^|[^\\])(\[evil\]\(|\*\*evil|` + "`evil)"
	contracts    = map[domain.DestinationKind]contract{
		domain.Slack: {10_999, map[string]int{"text.text": 3000}, map[string]*regexp.Regexp{
			"text": regexp.MustCompile(`<[!@#]|<https://evil[^>]*\||(^|[^/])@evil`), "mrkdwn": regexp.MustCompile("[*`]evil")}},
		domain.Discord: {40_000, map[string]int{"title": 256, "description": 4096, "content": 2000, "components.url": 512}, map[string]*regexp.Regexp{
			"title": regexp.MustCompile(markdownEvil), "description": regexp.MustCompile(markdownEvil),
			"content": regexp.MustCompile(markdownEvil + "|<@U|(^|[^/])@evil")}},
		domain.Teams: {28_000, nil, map[string]*regexp.Regexp{
			"text": regexp.MustCompile(`\{\{|<at>`), "type": regexp.MustCompile(`^TextBlock$`)}},
		domain.GoogleChat: {32_000, nil, map[string]*regexp.Regexp{
			"textParagraph.text": regexp.MustCompile(`<(users|evil|a href="https://evil[^>]*>x)|" evil`), "fallbackText": regexp.MustCompile(`<users`),
			".text": regexp.MustCompile(`<users`)}},
		domain.Mattermost: {16_383, nil, map[string]*regexp.Regexp{
			"text": regexp.MustCompile(markdownEvil + "|<|&#64;|(^|[^/])@evil"), "fallback": regexp.MustCompile("<!|(^|[^/])@evil")}},
		domain.Telegram: {9500, nil, map[string]*regexp.Regexp{"text": regexp.MustCompile(`<[^ab/]|<a href="https://evil[^>]*>x|" evil|(^|[^/])@evil`)}},
		domain.Ntfy:     {8192, map[string]int{"message": 4096}, nil},
	}
)

const hostile = "<!channel> <@U1> <users/all> @evil <https://evil.example|x> [evil](https://evil.example) **evil** `evil` " +
	`<evil> <at>evil</at> <a href="https://evil.example">x</a> http://&#64;evil {{{DATE(x)}} \`

// walk visits each string under the path of its field. Slack's mrkdwn is visited under that name too.
func walk(path string, node any, visit func(path, s string)) {
	switch node := node.(type) {
	case string:
		visit(path, node)
	case []any:
		for _, member := range node {
			walk(path, member, visit)
		}
	case map[string]any:
		if node["type"] == "mrkdwn" {
			walk("mrkdwn", node["text"], visit)
		}
		for name, member := range node {
			walk(path+"."+name, member, visit)
		}
	}
}

// render returns the request's body, having checked it against the service's contract.
func render(t *testing.T, kind domain.DestinationKind, m Message) string {
	t.Helper()
	post, err := KindOf(kind).request(destination(kind, "http://127.0.0.1"), m)
	var payload map[string]any
	if err != nil || json.Unmarshal(post.body, &payload) != nil {
		t.Fatalf("%s: %v in %s", kind, err, post.body)
	}
	c, embedded := contracts[kind], 0
	if len(post.body) > KindOf(kind).layout.maxBytes || c.bytes > 0 && len(post.body) > c.bytes {
		t.Errorf("%s: %d bytes", kind, len(post.body))
	}
	walk("", payload, func(path, s string) {
		if s == "" || strings.Contains(s, "javascript:evil") {
			t.Errorf("%s%s is %q", kind, path, s)
		}
		for field, limit := range c.limits {
			if strings.HasSuffix(path, field) && units(s) > limit {
				t.Errorf("%s%s has %d characters", kind, path, units(s))
			}
		}
		for field, pattern := range c.forbidden {
			if kind == domain.Telegram && payload["parse_mode"] == nil {
				pattern = regexp.MustCompile("@evil") // plain text has no markup
			}
			if strings.HasSuffix(path, field) && pattern.MatchString(s) {
				t.Errorf("%s%s has %q in %q", kind, path, pattern.FindString(s), s)
			}
		}
		if path == ".embeds.title" || path == ".embeds.description" {
			embedded += units(s)
		}
		if kind == domain.Telegram && path == ".text" && units(html.UnescapeString(telegramTag.ReplaceAllString(s, ""))) > 4096 {
			t.Errorf("Telegram's text is too long")
		}
	})
	if kind == domain.Discord && (embedded > 6000 || !strings.Contains(string(post.body), `"allowed_mentions":{"parse":[]}`)) {
		t.Errorf("Discord: %d characters, or mentions are on", embedded)
	}
	return string(post.body)
}

func eachChat(t *testing.T, test func(*testing.T, domain.DestinationKind)) {
	for _, kind := range kinds {
		if kind.layout.payload != nil {
			t.Run(string(kind.Name), func(t *testing.T) { test(t, kind.Name) })
		}
	}
}

func expect(t *testing.T, body string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(body, part) {
			t.Errorf("%q is not in %s", part, body)
		}
	}
}

func TestAlertHasAllItsParts(t *testing.T) {
	eachChat(t, func(t *testing.T, kind domain.DestinationKind) {
		for _, base := range []string{publicBase, "http://127.0.0.1:8080", "http://localhost:8080", "http://[::1]:8080"} {
			it := item(base, 1)
			body := render(t, kind, alert(it))
			expect(t, body, it.Title, it.URL, "Ada Byron", it.Source, it.Summary, it.Reason, it.Up, it.Down, "👍", "👎")
			buttons := regexp.MustCompile("components|inline_keyboard|buttonList").MatchString(body)
			if want := base == publicBase && (kind == domain.Discord || kind == domain.Telegram || kind == domain.GoogleChat); buttons != want {
				t.Errorf("%s: buttons: %v", base, buttons)
			}
		}
	})
}

func TestAbsentParts(t *testing.T) {
	eachChat(t, func(t *testing.T, kind domain.DestinationKind) {
		for _, m := range []Message{{Type: TypeTest}, alert(Item{}), alert(Item{Title: "Notice", URL: "javascript:evil"}), {Type: TypeDigest, Items: []Item{{}}}} {
			if body := render(t, kind, m); strings.Contains(body, "👍") || strings.Contains(body, "null") {
				t.Error(body)
			}
		}
	})
}

func TestWhatDoesNotFitIsCounted(t *testing.T) {
	eachChat(t, func(t *testing.T, kind domain.DestinationKind) {
		m := digest(func(it *Item) {
			it.Title, it.Source, it.URL = it.Title+strings.Repeat("𠮷", 300), strings.Repeat("𠮷", 300), it.URL+strings.Repeat("x", 900)
		})
		m.Items[0].URL += strings.Repeat("&", 1000)
		body := render(t, kind, m)
		shown := strings.Count(body, "Headline ")
		expect(t, body, "Headline 0", m.MoreURL, fmt.Sprintf("and %d more", 40-min(shown, 10)))
	})
}

func TestTidyLink(t *testing.T) {
	for link, want := range map[string]string{
		"https://example.org/a?b=1&c=2#d":      "https://example.org/a?b=1&c=2#d",
		"https://ada:pw@example.org/Go_(game)": "https://example.org/Go_%28game%29",
		`https://example.org/é?q=a b|"<>`:      "https://example.org/%C3%A9?q=a%20b%7C%22%3C%3E",
		"https://example.org//a%2Fb":           "https://example.org//a%2Fb",
		`https://a">.example.org/`:             "",
		"file:///tmp/notes":                    "",
	} {
		if got := tidyLink(link); got != want {
			t.Errorf("%s: got %s", link, got)
		}
	}
}

func FuzzOutsideText(f *testing.F) {
	f.Add(hostile, `https://example.org/?" evil="><evil>|)[evil](`)
	f.Add("\\**evil**\n# x\xff", "javascript:evil")
	f.Add("https://example.org/[evil](x)", "http://intranet/@evil")
	f.Add(strings.Repeat("&", 5000), "https://example.org/?"+strings.Repeat("&", 2000))
	f.Add(strings.Repeat("𠮷", 5000), "https://example.org/"+strings.Repeat("é", 330))
	f.Fuzz(func(t *testing.T, s, link string) {
		if strings.Contains(s, "javascript:") {
			t.Skip("harmless as text")
		}
		change := func(it *Item) { it.Title, it.Summary, it.Source, it.Reason, it.URL = s, s+"!", s, s, link }
		it := item(publicBase, 1)
		change(&it)
		list := digest(change)
		list.Heading = s
		for _, chat := range kinds {
			if chat.layout.payload == nil {
				continue
			}
			kind := chat.Name
			expect(t, render(t, kind, alert(it)), it.Up, it.Down)
			expect(t, render(t, kind, list), list.MoreURL)
			expect(t, render(t, kind, plain(alert(it))), it.Up, it.Down)
			expect(t, render(t, kind, plain(list)), list.MoreURL)
		}
	})
}
