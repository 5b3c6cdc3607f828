package notify

import (
	"fmt"
	"strings"
	"testing"

	"feedme/shared/domain"
)

// papers is a list of alerts with long titles and abstracts.
func papers(messageType string, count int) Message {
	m := Message{Type: messageType, Heading: "Your alerts", MoreURL: publicBase + "/g/all"}
	for n := range count {
		paper := item(publicBase, n)
		paper.Title = fmt.Sprintf("Paper %d %send%d", n, strings.Repeat("on things ", 20), n)
		paper.Summary = fmt.Sprintf("Abstract %d %slast%d", n, strings.Repeat("of some length ", 80), n)
		m.Items = append(m.Items, paper)
	}
	return m
}

// inParts renders a list in as many messages as Capacity asks for.
func inParts(t *testing.T, kind domain.DestinationKind, m Message) string {
	var bodies []string
	for rest := m.Items; len(rest) > 0; {
		m.Items = rest
		count := Capacity(destination(kind, "http://127.0.0.1"), m)
		m.Items = rest[:count]
		rest = rest[count:]
		bodies = append(bodies, render(t, kind, m))
	}
	return strings.Join(bodies, "\n")
}

func TestADigestOfFiftyShowsEachAlertWhole(t *testing.T) {
	eachChat(t, func(t *testing.T, kind domain.DestinationKind) {
		m := papers(TypeDigest, 50)
		m.HeldCount = 290
		m.TeachURL = publicBase + "/teach"
		bodies := inParts(t, kind, m)
		expect(t, bodies, "Your filter held 290 alerts", m.TeachURL, m.MoreURL)
		for _, paper := range m.Items {
			expect(t, bodies, paper.Title, paper.Summary[:100], "Ada Byron · Daily Planet")
			if kind != domain.Ntfy {
				expect(t, bodies, paper.URL, paper.Up, paper.Down)
			}
		}
	})
}

func TestAShortDigestShowsWholeSummaries(t *testing.T) {
	eachChat(t, func(t *testing.T, kind domain.DestinationKind) {
		m := papers(TypeDigest, 2)
		m.Items[1].Held = true
		m.More = 30
		expect(t, render(t, kind, m), m.Items[0].Summary, m.Items[1].Summary, CheckInHeading, "and 30 more")
	})
}

func TestAListOfCriticalAlertsNamesEveryOne(t *testing.T) {
	eachChat(t, func(t *testing.T, kind domain.DestinationKind) {
		m := papers(TypeRolledUp, 130)
		for i := range m.Items {
			m.Items[i].Priority = domain.Critical
		}
		bodies := inParts(t, kind, m)
		for _, paper := range m.Items {
			expect(t, bodies, "🚨 "+paper.Title)
		}
	})
}

func TestThePlainFormHasNoOutsideTextButTheTitle(t *testing.T) {
	eachChat(t, func(t *testing.T, kind domain.DestinationKind) {
		it := item(publicBase, 1)
		body := render(t, kind, plain(alert(it)))
		expect(t, body, it.Title, it.Up, it.Down)
		for _, part := range []string{it.URL, it.Summary, it.Source, "blocks", "embeds", "cardsV2", "parse_mode", "actions"} {
			if strings.Contains(body, part) {
				t.Errorf("%q is in %s", part, body)
			}
		}
	})
}

func TestLinksInsideSummariesWork(t *testing.T) {
	const link = "https://example.org/~ada/@notes/a_b_c?x=1;y=2"
	summary := "See!" + link + ", or https://example.org/Go_(game)."
	for kind, parts := range map[domain.DestinationKind][]string{
		domain.Discord:    {"<" + link + ">,", "<https://example.org/Go_%28game%29>."},
		domain.Mattermost: {`See\\![`, "](" + link + "),", "](https://example.org/Go_%28game%29)."},
		domain.Slack:      {"<" + link + ">,"},
		domain.Telegram:   {`href=\"` + link + `\"`},
		domain.GoogleChat: {`href=\"` + link + `\"`},
		domain.Teams:      {`"url":"` + link + `"`},
		domain.Ntfy:       {link},
	} {
		expect(t, render(t, kind, alert(Item{Title: "Notes", Summary: summary})), parts...)
	}
}

func TestASummaryIsNotCutInsideALink(t *testing.T) {
	if got := shortenSummary("Read https://example.org/a/long/path today", 30); got != "Read …" {
		t.Errorf("got %q", got)
	}
}

func TestManyAuthorsAreCounted(t *testing.T) {
	paper := Item{Authors: strings.Split("A B C D E F G H I", " ")}
	if got := authorNames(paper); got != "A, B, C, D, E, F and 3 others" {
		t.Errorf("got %q", got)
	}
}
