package hosttest

import (
	"net/http"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Three tellings of one event, which their words alone give away.
const (
	FirstTelling  = "Volcano erupts on the island of Tarvo, forcing thousands to flee"
	SecondTelling = "Thousands flee as Tarvo volcano erupts"
	ThirdTelling  = "Tarvo island volcano erupts, and thousands flee the ash"
)

// Tell has the user follow a new feed, which then publishes some titles. It returns the last as it was decided.
// A feed whose name begins with "Private" needs a password.
func Tell(user User, feed string, titles ...string) domain.Item {
	site := user.App.Receiver()
	site.Answer(RSSHandler())
	request := wire.NewSubscription{URL: site.URL + "/feed", Backlog: new(0)}
	request.Title = &feed
	if strings.HasPrefix(feed, "Private") {
		request.URL = strings.Replace(request.URL, "//", "//name:password@", 1)
	}
	sub := user.Subscribe(request)

	var entries []string
	for _, title := range titles {
		entries = append(entries, RSSItem(title))
	}
	site.Answer(RSSHandler(entries...))
	user.Do(http.MethodPost, "/v1/subscriptions/"+sub.ID+"/refresh", nil)
	user.App.Advance(10 * time.Second)
	return user.Latest()
}
