package simulation

import (
	"context"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/checkin"
	"feedme/shared/notify/link"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// checkIns has a check-in go alone to one destination, and in the digest of another. Then a thumbs-up races
// "none of these".
func checkIns(w *world) {
	ada := w.person("Ada")
	inbox := w.inbox(ada)
	w.request("push", ada.settings(wire.SettingsChange{MissBudget: new(0.5)}), inbox.push(slices.Concat(numbered("news", 4), numbered("spam", 6))...))
	w.rest()
	for _, title := range numbered("news", 4) {
		w.request("rate", ada.rate(title, domain.Up)...)
	}
	for _, title := range numbered("spam", 6) {
		w.request("rate", ada.rate(title, domain.Down)...)
	}
	w.rest()
	w.request("push", inbox.push(numbered("more spam", 8)...))
	w.rest()

	_, hook := ada.hook(true)
	inDigest, _ := ada.hook(true)
	daily := w.inbox(ada)
	must(w.service.Feeds.Subscribe(w.t.Context(), ada.user, wire.NewSubscription{
		Source:             daily.inbox.ID,
		SubscriptionChange: wire.SubscriptionChange{Timing: new(domain.Daily), Mode: new(domain.Unfiltered), Destinations: &[]string{inDigest}},
	}))
	w.arm()
	w.request("push", daily.push("one"), ada.settings(wire.SettingsChange{Digest: &domain.Digest{At: "18:00"}}))
	w.rest()

	for id, site := range ada.hooks {
		w.checkCheckIns(ada, id, site.receipts)
	}
	switch {
	case len(hook.receipts) > 1:
		w.violate("one day's check-in came %d times", len(hook.receipts))
	case len(hook.receipts) == 1: // it is tried only once, so a fault may lose it
		w.answerCheckIn(ada, hook.receipts[0])
	}
}

// So that the scenario cannot pass by having no check-in at all.
func TestWithoutFaultsEachDestinationGetsOneCheckIn(t *testing.T) {
	w := expect(t, "no faults", trial{scenario: checkIns, seed: 1}, func() plan { return noFaults })
	for _, hook := range w.people[0].hooks {
		if len(hook.receipts) != 1 || len(hook.receipts[0].asked) != checkin.Size {
			t.Errorf("got %+v", hook.receipts)
		}
	}
	if len(w.thumbs) != 10+checkin.Size {
		t.Errorf("%d alerts were rated", len(w.thumbs))
	}
}

// checkCheckIns wants only held alerts asked about, and no record of a check-in that did not arrive.
func (w *world) checkCheckIns(p *person, destination string, receipts []receipt) {
	var asked []string
	for _, r := range receipts {
		asked = append(asked, r.asked...)
	}
	decisions := must(w.store.DecisionsByID(w.t.Context(), p.user, asked))
	for _, alert := range asked {
		if !decisions[alert].HeldByModel() {
			w.violate("a check-in asked about %s, which was not held", alert)
		}
	}
	ref := domain.OutboxRef{Team: p.user.Team, User: p.id, Destination: destination}
	for _, checkIn := range must(w.store.CheckIns(w.t.Context(), ref, store.Span{})) {
		for _, alert := range checkIn.Shown() {
			if !slices.Contains(asked, alert) {
				w.violate("the history says that %s was in a check-in, and it was not", alert)
			}
		}
	}
}

// answerCheckIn likes the first alert while it answers "none of these". In either order the like must stand.
func (w *world) answerCheckIn(p *person, checkIn receipt) {
	page, _ := link.Parse(strings.TrimPrefix(checkIn.page, link.GroupPath))
	if _, err := w.store.Bundle(w.t.Context(), page.OutboxRef, page.Subject); err != nil {
		return // its sender died before it could make the page last
	}
	for _, alert := range checkIn.asked {
		w.thumbs[subject{p, alert}] = domain.Down
	}
	liked := checkIn.asked[0]
	w.thumbs[subject{p, liked}] = domain.Up
	w.request("rate", func(ctx context.Context) error {
		return only(w.service.Ratings.Rate(ctx, p.user, liked, wire.NewRating{Rating: domain.Up}))
	})
	w.request("none", func(ctx context.Context) error { return w.service.Ratings.NoneOfThese(ctx, p.user, page) })
}
