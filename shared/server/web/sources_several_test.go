package web_test

import (
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestAllOfATopicIsChangedAndRemovedFromOnePage(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("Ada")
	for name, topic := range map[string]string{"One": "R&D", "Two": "r&d", "Other": "home"} {
		request := wire.NewSubscription{Source: ada.Inbox(name).ID}
		request.Topics = &[]string{topic}
		ada.Subscribe(request)
	}
	several := signIn(ada).get("/sources").follow("Change several")
	several.press("Change the ticked", "timing", "daily").is(http.StatusUnprocessableEntity).shows("Tick at least one")

	ticked := several.press("All of the topic R&D")
	refused := ticked.press("Change the ticked").shows("Choose what to change")
	refused.press("Change the ticked", "timing", "daily").shows("Changed 2 sources")
	for _, sub := range hosttest.List[wire.Subscription](ada.Caller, "/v1/subscriptions") {
		equal(t, sub.Title+" goes to the digest", sub.Timing == domain.Daily, sub.Title != "Other")
	}

	ticked.press("Stop following the ticked").shows("You no longer follow 2 sources", "You follow 1 source")
	ticked.press("Stop following the ticked").shows("nothing was changed")
}

func TestTicksAddUpAndKeepTheChoices(t *testing.T) {
	ada := hosttest.New(t).User("Ada")
	for _, topic := range []string{"work", "home", "play"} {
		ada.Subscribe(wire.NewSubscription{Source: ada.Inbox("For " + topic).ID, AddTopics: []string{topic}})
	}
	both := signIn(ada).get("/sources/several").press("topic work", "timing", "weekly", "add_topics", "calm").press("topic home")
	equal(t, "the sources that are ticked", len(fieldsOf(both.root)["sources"]), 2)
	none := both.press("none")
	equal(t, "any is ticked", fieldsOf(none.root).Has("sources"), false)
	equal(t, "the timing", fieldsOf(none.root).Get("timing"), "weekly")
	both.press("Change the ticked").shows("Changed 2 sources", "home, calm", "In weekly digest").lacks("play, calm")
}
