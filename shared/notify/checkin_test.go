package notify

import (
	"strings"
	"testing"

	"feedme/shared/domain"
)

func TestEveryKindOffersNoneOfThese(t *testing.T) {
	const page = "https://feedme.example/g/token"
	item := Item{Title: "A held alert", Held: true, Up: "https://feedme.example/r/a/up", Down: "https://feedme.example/r/a/down"}
	m := tidy(Message{Type: TypeCheckIn, Heading: CheckInHeading, Items: []Item{item}, MoreURL: page, NoneURL: page + "/none"})
	bodies := map[string]string{"the mail's text": alertsText(m), "the mail's HTML": alertsHTML(m)}
	for _, kind := range kinds {
		if kind.layout.payload != nil {
			body, _ := kind.render(domain.Destination{Kind: kind.Name}, m)
			bodies[kind.Label] = string(body)
		}
	}
	custom, err := composeCustom(domain.Destination{Body: `{"text": text}`}, m)
	if err != nil {
		t.Fatal(err)
	}
	bodies["a custom body"] = string(custom.body)
	for name, body := range bodies {
		if !strings.Contains(body, m.NoneURL) || !strings.Contains(body, "None of these") || !strings.Contains(body, "did you want") {
			t.Errorf("%s: %s", name, body)
		}
	}
	if priorityOf(m) != domain.Low {
		t.Error("a check-in makes a sound")
	}
}
