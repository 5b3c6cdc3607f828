package audit

import (
	"cmp"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// Rerouted describes subscriptions that have all been given the same new route. It counts them and names none, since
// any may be to a private feed. It is empty for a person's.
func Rerouted(user domain.User, subs []domain.Subscription) []domain.Event {
	if !user.Channel || len(subs) == 0 {
		return nil
	}
	var names []string
	for _, id := range subs[0].Destinations {
		destination, _ := user.Destination(id) // the route has been checked against them
		names = append(names, "“"+destination.Name+"”")
	}
	route := cmp.Or(text.FirstFew(names), "its usual destinations")
	sources := text.Plural(len(subs), "source")
	return []domain.Event{Event(user, domain.RouteChanged, "routed %s of %s to %s", sources, user.Name, route)}
}
