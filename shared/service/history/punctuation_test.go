package history_test

import (
	"testing"

	"feedme/shared/client"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestASearchReadsPunctuationAsItWasMeant(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Inbox("News").Push(
		wire.PushedAlert{Title: "Story", URL: "https://example.org/story"},
		wire.PushedAlert{Title: "Item", URL: "https://example.org/item?id=5"},
		wire.PushedAlert{Title: "Company", URL: "https://example.org/wiki/Apple_Inc."},
		wire.PushedAlert{Title: "Language", URL: "https://example.org/wiki/Go_(language)"},
		wire.PushedAlert{Title: "What???"},
	)
	for typed, want := range map[string]string{
		"https://example.org/story.":                "Story",
		"example.org/story, ":                       "Story",
		"(https://example.org/story).":              "Story",
		"“https://example.org/story”!":              "Story",
		"https://example.org/story。":                "Story",
		"<https://example.org/item?id=5>.":          "Item",
		"https://example.org/wiki/Apple_Inc.":       "Company",
		"https://example.org/wiki/Go_(language)":    "Language",
		"(https://example.org/wiki/Go_(language)).": "Language",
		"???": "What???",
		"!!!": "",
	} {
		found, err := u.Client.History(t.Context(), wire.HistoryFilter{Text: typed}, client.ListOptions{})
		var got string
		for _, item := range found {
			got += item.Title
		}
		if err != nil || got != want {
			t.Errorf("%s found %q, %v", typed, got, err)
		}
	}
}
