package simulation

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/service/backup"
	"feedme/shared/wire"
)

// ratings of the same alert contend, flip and are withdrawn.
func ratings(w *world) {
	ada, bob := w.person("Ada"), w.person("Bob")
	w.request("push", w.inbox(ada, bob).push("one", "two"))
	w.arm()
	w.request("rate", ada.rate("one", domain.Up, domain.Down)...)
	w.request("rate", ada.rate("two", domain.Up, domain.Withdrawn)...)
	w.request("rate", bob.rate("one", domain.Down)...)
	w.request("rate", bob.rate("one", domain.Down)...) // a second click
}

// secondLook has two teammates like what the model held from a third, whose budget then lets it pass.
func secondLook(w *world) {
	ada, bob, cyd := w.person("Ada"), w.person("Bob"), w.person("Cyd")
	ada.hook(false)
	inbox := w.inbox(ada, bob, cyd)
	w.request("push", ada.settings(wire.SettingsChange{MissBudget: new(0.5)}), inbox.push(slices.Concat(numbered("news", 4), numbered("spam", 6))...))
	w.rest()
	for _, title := range numbered("news", 4) {
		w.request("rate", ada.rate(title, domain.Up)...)
	}
	for _, title := range numbered("spam", 6) {
		w.request("rate", ada.rate(title, domain.Down)...)
	}
	var held string
	for _, title := range numbered("more spam", 20) { // some are spot checks
		w.rest()
		w.request("push", inbox.push(title))
		w.rest()
		if decisions, _ := ada.history(); decisions[len(decisions)-1].HeldByModel() {
			held = title
			break
		}
	}
	w.request("settings", ada.settings(wire.SettingsChange{MissBudget: new(0.0)}))
	w.arm()
	w.request("rate", bob.rate(held, domain.Up)...)
	w.request("rate", cyd.rate(held, domain.Up)...)
	w.rest()
	if decisions, _ := ada.history(); decisions[len(decisions)-1].Reason.By != domain.BySecondLook && len(w.deadLetters) == 0 {
		w.violate("there was no second look")
	}
}

// deletion removes a user who is rating and getting alerts at that moment.
func deletion(w *world) {
	ada, bob := w.person("Ada Lovelace"), w.person("Bob")
	ada.hook(false)
	inbox, feed := w.inbox(bob, ada), w.feed(true, ada)
	w.request("push", inbox.push("one", "two"), feed.publish(private+" 1"), feed.refresh)
	w.rest()
	w.request("rate", slices.Concat(ada.rate("one", domain.Up), ada.rate(private+" 1", domain.Up, domain.Withdrawn))...)
	w.arm()
	w.request("rate", ada.rate("two", domain.Down)...)
	w.request("rate", bob.rate("one", domain.Up)...)
	w.request("push", inbox.push("three"))
	w.request("refresh", feed.publish(private+" 2"), feed.refresh)
	w.request("delete", ada.remove)
}

// move takes a backup under traffic, and goes on in a new deployment that has nothing else.
func move(w *world) {
	ada, bob := w.pair()
	ada.desktop()
	_, down := bob.hook(false)
	down.status = http.StatusServiceUnavailable
	inbox, feed := w.inbox(ada, bob), w.feed(false, ada)
	w.request("push", inbox.push("one"))
	w.run(time.Second)
	w.request("rate", ada.rate("one", domain.Up)...)
	w.run(time.Second)

	w.armed, w.twice = true, []string{"three", "four", "five", "six"}
	var file bytes.Buffer
	taken := false
	w.request("push", inbox.push("two"), func(ctx context.Context) error {
		file.Reset()
		return only(backup.Write(ctx, w.service.Operator, &file))
	}, func(context.Context) error {
		taken = true
		return nil
	})
	w.request("push", inbox.push("three"), inbox.push("four"))
	w.request("refresh", feed.publish("five"), feed.refresh, feed.publish("six"), feed.refresh)
	promised := w.thumbs
	w.thumbs = map[subject]domain.Thumb{} // these come too late to be promised
	w.request("rate", bob.rate("one", domain.Up, domain.Down, domain.Up)...)
	for w.thumbs = promised; !taken && len(w.violations) == 0; {
		w.clock.Add(int64(time.Second))
		w.run(5 * time.Second)
	}

	w.killAll()
	w.tasks, w.fifo, w.deadLetters, w.moved, w.decided = nil, nil, nil, true, map[subject]domain.Decision{}
	w.newTable()
	w.start()
	down.status = 0
	w.request("restore", func(ctx context.Context) error {
		return only(backup.Restore(ctx, w.service.Operator, bytes.NewReader(file.Bytes())))
	})
	w.rest()
	// Senders repeat what may have come too late for the backup.
	w.request("push", inbox.push("three", "four"), feed.publish("five"), feed.publish("six"))
}
