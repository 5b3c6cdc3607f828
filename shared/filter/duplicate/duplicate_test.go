package duplicate

import (
	"strings"
	"testing"

	"feedme/shared/domain"
)

const summary = "The board met in Springfield on Monday, and agreed the terms after a month of talks with both unions."

func TestLinks(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"https://example.org/a", "HTTP://WWW.Example.org:80/a/?utm_source=rss&fbclid=1#comments"},
			{"https://example.org/a?x=1&y=2", "https://m.example.org/a/index.html?y=2&x=1&ref=rss#:~:text=word"},
			{"https://example.org/café", "https://example.org/caf%c3%a9#utm_source=feed"},
			{"https://example.org/?p=7", "https://example.org?p=7&source=rss----1a2b"},
			{"https://youtu.be/abc?si=1", "https://www.youtube.com/watch?v=abc&t=5"},
			{"https://arxiv.org/abs/2401.01234", "http://export.arxiv.org/pdf/2401.01234v2.pdf"},
			{"https://huggingface.co/papers/2401.01234", "https://doi.org/10.48550/arXiv.2401.01234"},
			{"https://arxiv.org/abs/hep-th/9901001v1", "https://arxiv.org/pdf/hep-th/9901001"},
			{"https://dx.doi.org/10.1002/ABC.123", "https://onlinelibrary.wiley.com/doi/10.1002%2Fabc.123/full?af=R"},
			{"https://doi.org/10.1038/s41586-024-1", "https://www.nature.com/articles/s41586-024-1"},
			{"https://doi.org/10.1101/2024.01.02.5", "https://www.biorxiv.org/content/10.1101/2024.01.02.5v2.full.pdf"},
			{"https://doi.org/10.1371/journal.pone.1", "https://journals.plos.org/plosone/article?id=10.1371/journal.pone.1"},
		},
		false: {
			{"", ""}, {"mailto:a@example.org", "mailto:a@example.org"},
			{"https://example.org", "https://example.org/"},
			{"https://example.org/?utm_source=a", "https://example.org/index.html"},
			{"https://example.org/docs/changelog", "https://example.org/docs/changelog"},
			{"https://example.org/changelog#v1", "https://example.org/changelog#v2"},
			{"https://example.org/item?id=1", "https://example.org/item?id=2"},
			{"https://example.org/tree?ref=main", "https://example.org/tree?ref=dev"},
			{"https://example.org/aB", "https://example.org/Ab"},
			{"https://example.org:8443/a", "https://example.org/a"},
			{"https://m.me/a", "https://www.me/a"},
			{"https://arxiv.org/abs/2401.01234", "https://arxiv.org/abs/2401.01235"},
			{"https://arxiv.org/abs/2401.01234", "https://example.org/abs/2401.01234"},
			{"https://a.example.org/v/10.2024/notes", "https://b.example.org/v/10.2024/other"},
		},
	} {
		for _, pair := range pairs {
			if got := Same(domain.Alert{URL: pair[0]}, domain.Alert{URL: pair[1]}); got != want {
				t.Errorf("%q and %q: same is %v", pair[0], pair[1], got)
			}
		}
	}
}

func TestTitles(t *testing.T) {
	const title = "Acme buys the Widget Company for $5 billion"
	for want, pairs := range map[bool][][2]string{
		true: {
			{title, "ACME Buys Widget Company, for $5 Billion!"},
			{title, "BREAKING: Acme buys “the Widget Company” for $5 billion"},
			{title, title + " - The Verge"}, {title, title + " | Example"}, {title, title + " — Springfield Daily News"}, {title, title + " [pdf]"},
			{"U.S. backs open-source café chain’s R&D", "US backs open source cafe chain's R and D"},
			{"Go 1.26 is released", "Go 1.26 is released."},
			{"東京都、新しい地下鉄路線の建設を発表", "東京都 新しい地下鉄路線の建設を発表"},
		},
		false: {
			{title, "Acme buys the Widget Company for €5 billion"}, {title, "Widget Company buys Acme for $5 billion"},
			{title, "Update: " + title},
			{"Kubernetes 1.31.1 released", "Kubernetes 1.3.11 released"},
			{"Linux kernel 6.1 2 days late", "Linux kernel 6.12 days late"},
			{"CVE-2026-1234: heap overflow in libfoo parser", "CVE-2026-1235: heap overflow in libfoo parser"},
			{"Root disk nearly full on db-1.example.org", "Root disk nearly full on db-2.example.org"},
			{"Root disk nearly full - a.example.org", "Root disk nearly full - example.org"},
			{"Payments ledger export crashed | Staging", "Payments ledger export crashed | Production"},
			{"Writing fast parsers in C++", "Writing fast parsers in C#"},
			{"✅ Payments ledger export job", "❌ Payments ledger export job"},
			{"Freezer sensor reads -5 degrees", "Freezer sensor reads 5 degrees"},
		},
	} {
		for _, pair := range pairs {
			a, b := domain.Alert{Title: pair[0], URL: "https://other.org/1", Summary: summary}, domain.Alert{Title: pair[1], URL: "https://news.example.co.uk/2", Summary: summary}
			if got := Same(a, b); got != want {
				t.Errorf("%q and %q: same is %v", pair[0], pair[1], got)
			}
		}
	}
}

func TestGenericTitlesHaveNoKey(t *testing.T) {
	for _, title := range []string{
		"", "…", "v1.2.0", "Release v1.2.0-rc.1", "Version 2.0 is now available", "Weekly update", "Weekly update for March 3, 2026",
		"Elevated error rates", "Elevated API error rates in us-east-1", "Scheduled database maintenance this weekend",
		"Table of Contents", "Mise à jour de la semaine", "お知らせ", "Breaking: ", "Build #12 failed on main",
	} {
		if keys := Keys(domain.Alert{Title: title, Summary: summary}); len(keys) > 0 {
			t.Errorf("%q has a key", title)
		}
	}
}

func TestPapers(t *testing.T) {
	paper := domain.Alert{URL: "https://doi.org/10.1000/xyz"}
	if !Same(paper, domain.Alert{URL: "https://example.org/1", Attributes: map[string]domain.Value{"doi": domain.Text("doi:10.1000/XYZ")}}) {
		t.Error("a stated DOI is not matched")
	}
	if Same(paper, domain.Alert{URL: "https://example.org/1", Summary: "We retract https://doi.org/10.1000/xyz"}) {
		t.Error("a cited DOI is matched")
	}
	paper.Title, paper.Attributes = "Attention is all you need", map[string]domain.Value{"doi": domain.Text("10.1000/xyz")}
	paper.Summary = summary
	if keys := Keys(paper); len(keys) != 2 {
		t.Errorf("got %d keys, want the paper's and the title's", len(keys))
	}
}

func FuzzKeys(f *testing.F) {
	f.Add("Breaking: Go 1.26 is out - The Verge", "http://www.example.org:80/a/index.html?b=1&utm_x=2#c")
	f.Add("\xff | ", "https://youtu.be/%2F")
	f.Fuzz(func(t *testing.T, title, link string) {
		keys := Keys(domain.Alert{Title: title, URL: link})
		if len(keys) > 2 {
			t.Fatalf("%d keys", len(keys))
		}
		if plain, padded := titleKey(title, ""), titleKey(" "+title+"\n", ""); plain != padded {
			t.Fatalf("white space changes %q to %q", plain, padded)
		}
	})
}

func BenchmarkKeys(b *testing.B) {
	alert := domain.Alert{Title: "Acme buys the Widget Company for $5 billion - The Verge", URL: "https://www.theverge.com/2026/1/2/acme-widget?utm_source=rss"}
	for b.Loop() {
		Keys(alert)
	}
}

func TestAnEqualTitleNeedsSummariesThatAgree(t *testing.T) {
	const title = "Delays in sending SMS messages to carriers"
	const stock = "We are currently investigating this issue."
	for want, pairs := range map[bool][][2]string{
		true: {{summary, strings.ToUpper(summary)}, {summary, summary[:80] + " […]"}},
		false: {
			{"", ""}, {summary, ""}, {title, title}, {stock, stock}, {"Comments", "Comments"},
			{"Our carrier in Spain is slow.", "Our carrier in Canada is slow."},
			{summary, summary + " Then the talks failed."}, {summary, summary[:30] + "…"},
		},
	} {
		for _, pair := range pairs {
			a := domain.Alert{Title: title, URL: "https://a.example/1", Summary: pair[0]}
			b := domain.Alert{Title: title, URL: "https://b.example/1", Summary: pair[1]}
			if Same(a, b) != want || Same(b, a) != want {
				t.Errorf("%q and %q: same is not %v", pair[0], pair[1], want)
			}
		}
	}
}
