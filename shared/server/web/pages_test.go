package web_test

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestFirstRunEndsWithADeliveredAndRatedAlert(t *testing.T) {
	a := hosttest.New(t)
	u, hook := a.User("ada"), a.Receiver()
	step := signIn(u).get("/").press("Add feed", "url", a.Receiver().URL).is(http.StatusUnprocessableEntity).shows("The feed cannot be read", "What should FeedMe watch?")
	step = step.press("Add feed", "url", newFeed(a, "Town News", "Old story", "New story").URL).shows("You follow “Town News”")
	a.Drain()

	hook.Reply(http.StatusNotFound, "no such hook")
	step = step.follow("Continue").press("Add and send a test", "address", hook.URL).shows("did not get through", "404", "no such hook", "whsec_")
	step = step.press("Remove it").shows("Where should alerts go?").press("Add and send a test", "address", hook.URL)
	hook.Reply(http.StatusOK, "")
	step = step.press("Test again").shows("The test got through", "“New story”, is on its way").lacks("whsec_")
	a.Drain()
	equal(t, "delivered", len(hook.Delivered()), 1)
	equal(t, "its title", hook.Delivered()[0].Title, "New story")

	step.follow("Continue").press("Want this").follow("Finish").shows("Everything that arrived")
	equal(t, "likes", u.Counts("").User.Up, 1)
}

func TestHistoryFilters(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	u.Rule(`has(title, "webinar")`, domain.Hold)
	request := wire.NewSubscription{URL: newFeed(a, "Town News", "Old café story", "New story").URL}
	request.Topics = &[]string{"Local"}
	town := u.Subscribe(request)
	u.Inbox("Promotions").Push(wire.PushedAlert{Title: "A webinar", URL: "https://example.org/webinar"})
	history := signIn(u).get("/")

	history.follow("Held").shows("A webinar").lacks("New story").press("Search", "q", "story").shows("No alert matches")
	history.follow("Backlog").shows("Old café story").lacks("New story")
	history.press("Search", "source", town.Source).shows("New story").lacks("A webinar")
	history.press("Search", "topic", "local").shows("New story").lacks("A webinar")
	history.press("Search", "q", "CAFE").shows("Old café story").lacks("New story")
	found := history.press("Search", "q", "https://example.org/webinar?utm_source=chat").shows("Matched your rule").lacks("New story")
	_, unfolded := attribute(elements(found.root, "details")[0], "open")
	equal(t, "the reason is unfolded", unfolded, true)
	history.press("Search", "q", "https://example.org/other").shows("No alert in your history has this link")
}

func TestHistoryPagesKeepTheirFilter(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	inbox := u.Inbox("News")
	inbox.Push(wire.PushedAlert{Title: "Oldest match"}, wire.PushedAlert{Title: "Something else"})
	alerts := make([]wire.PushedAlert, 50)
	for i := range alerts {
		alerts[i].Title = "Match " + strings.Repeat("i", i+1)
	}
	inbox.Push(alerts...)
	signIn(u).get("/?q=match").lacks("Oldest match").follow("Older alerts").shows("Oldest match").lacks("Something else")
}

func feedbackOf(u hosttest.User, alert string) map[string]float64 {
	feedback, err := u.App.Service.Ratings.Feedback(u.App.T.Context(), domain.User{Team: u.Team, ID: u.ID}, alert)
	u.App.Must(err)
	return feedback.Values
}

func TestAnEmptyFormTakesFeedbackBack(t *testing.T) {
	u, _, _ := delivered(hosttest.New(t), harbour)
	c, id := signIn(u), u.Latest().ID
	saved := c.get("/alerts/"+id).press("Save feedback", "thumb", "up", "likes", "5")
	u.Do(http.MethodPut, "/v1/alerts/"+id+"/rating", map[string]*int{"rating": new(1)})
	equal(t, "after a bare thumb", feedbackOf(u, id)["likes"], 5)
	saved.press("Save feedback", "likes", "")
	equal(t, "after an empty form", len(feedbackOf(u, id)), 0)
}

func TestFeedbackAndTimeOnPage(t *testing.T) {
	a := hosttest.New(t)
	u, _, _ := delivered(a, harbour)
	c, id := signIn(u), u.Latest().ID
	read := func(ms string) { c.post("/alerts/"+id+"/open", url.Values{"ms": {ms}}).is(http.StatusNoContent) }

	read("4000")
	equal(t, "an implicit like", u.Latest().Implicit, true)
	form := c.get("/").shows("opened").follow("Say more")
	refused := form.press("Save feedback", "likes", "5").shows("Say whether you want more or less")
	saved := refused.press("Save feedback", "thumb", "up", "readable", "0").shows("Your feedback is saved")
	equal(t, "the form keeps answers", fieldsOf(saved.root).Get("readable"), "0")
	read("1000")
	values := feedbackOf(u, id)
	equal(t, "the answers", [3]float64{values["likes"], values[domain.TimeOnPage], float64(len(values))}, [3]float64{5, 5000, 3})

	c.get("/").press("Less like this")
	read("1000")
	values = feedbackOf(u, id)
	equal(t, "after a change of mind", [2]float64{values[domain.TimeOnPage], float64(len(values))}, [2]float64{6000, 1})
	equal(t, "reading keeps the thumb", u.Latest().Rating, domain.Down)
	c.get("/alerts/" + id).press("Withdraw")
	read("1000")
	equal(t, "reading keeps a withdrawal", u.Counts(""), wire.Counts{})
}

func TestRules(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	inbox := u.Inbox("News")
	inbox.Push(wire.PushedAlert{Title: "Liked once", Author: `The "Bot"`})
	u.Rate(u.Latest().ID, domain.Up)
	inbox.Push(wire.PushedAlert{Title: "Build passed", Author: `The "Bot"`})
	c := signIn(u)

	editor := c.get("/").press("Less like this").follow(`by The "Bot"`).shows("It matches 2 of your latest 2 alerts", "It would hold these, which you liked")
	rules := editor.press("Save the rule", "hours", "24").shows(`Hold alerts by the author “The "Bot"”`, "Until 3 Mar")
	editor = rules.follow("New rule").press("Try it", "value", "passed").shows("It matches 1 of").press("Edit as an expression")
	equal(t, "the expression", fieldsOf(editor.root).Get("when"), `has(title, "passed")`)
	editor = editor.press("Save the rule", "when", `titel == "x"`).is(http.StatusUnprocessableEntity).shows("column 1")
	equal(t, "what was typed", fieldsOf(editor.root).Get("when"), `titel == "x"`)
	rules = editor.press("Save the rule", "when", `title endsWith "failed"`).press("Move rule 2 up")

	inbox.Push(wire.PushedAlert{Title: "Build failed", Author: `The "Bot"`})
	equal(t, "the moved rule wins", u.Latest().Verdict, domain.Deliver)
	rules.follow("Always show").press("Delete").shows("The rule is deleted").follow("Hold alerts").press("Save the rule").shows("Until 3 Mar")
	inbox.Push(wire.PushedAlert{Title: "Tests failed", Author: `The "Bot"`})
	equal(t, "the other rule", u.Latest().Verdict, domain.Hold)
}

func TestFilterPageAndSuggestions(t *testing.T) {
	a := hosttest.New(t)
	u, _ := livedIn(a, 10)
	c := signIn(u)
	filter := c.get("/filter").shows("did not interrupt you", "Spot checks you rated", "Expected by the model", "Events Desk").lacks("Warming up")
	filter = filter.press("Preview", "budget", "1").shows("It is 5% now").press("Save the budget").shows("Your miss budget is 1%")
	filter.press("Save interests", "words", "indexes, latency\r\ntools that build, test and sign", "authors", "Guild, Database\r\nCore Team", "liking:work", "7")
	interests := hosttest.Call[wire.Me](u.Caller, http.MethodGet, "/v1/me", nil).Interests
	equal(t, "interests", strings.Join(append(interests.Words, interests.Authors...), "|"), "indexes|latency|tools that build, test and sign|Guild, Database|Core Team")
	equal(t, "the topic", interests.Topics["work"].Liking, 7)
	c.get("/filter").press("Save interests", "words", strings.Repeat("long ", 101), "liking:work", "2").
		shows("long long").press("Save interests", "words", "short")
	interests = hosttest.Call[wire.Me](u.Caller, http.MethodGet, "/v1/me", nil).Interests
	equal(t, "the topic, after a refusal", interests.Topics["work"].Liking, 2)
	c.get("/rules").follow("these…").shows("It matches").press("Save the rule").shows("The rule is saved").lacks("source_id")
}

func upload(c client, file string) page {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("opml", "feeds.opml")
	c.app.Must(err)
	_, err = io.WriteString(part, file)
	c.app.Must(err)
	c.app.Must(form.Close())
	return c.send(http.MethodPost, "/sources/import", body.String(), "Content-Type", form.FormDataContentType())
}

func TestSources(t *testing.T) {
	a := hosttest.New(t)
	u, town, secret := a.User("ada"), newFeed(a, "Town News", "A story"), newFeed(a, "Secret Diary", "An entry")
	destination, _ := u.Destination(domain.Slack)
	c := signIn(u)
	c.get("/sources").press("Add feed", "url", secret.URL, "headers", "X-Key: hunter2\r\n").shows("Private").lacks("hunter2")
	equal(t, "the header", secret.Requests()[0].Header.Get("X-Key"), "hunter2")

	source := c.get("/sources").press("Add feed", "url", town.URL).follow("Town News")
	source = source.press("Save", "topics", "local, news", "mode", "shadow", "timing", "weekly", "destinations", destination.ID, "interval", "5").press("a day").shows("Muted until 3 Mar")
	source = source.press("Unmute").press("Save").shows("Checked every 5 minutes")
	sub := hosttest.List[wire.Subscription](u.Caller, "/v1/subscriptions")
	for _, s := range sub {
		if !s.Private && (s.Mode != domain.Shadow || s.Timing != domain.Weekly || len(s.Topics) != 2 || len(s.Destinations) != 1 || s.Renamed || !s.MutedUntil.IsZero()) {
			t.Fatalf("the subscription is %+v", s)
		}
	}
	town.publish(wire.PushedAlert{Title: "Another"})
	source.press("Check now").shows("Found 1 new alert")
	town.Reply(http.StatusInternalServerError, "")
	source.press("Check now").shows("Failing", "500")

	exported := c.get("/sources/export").body
	teammate := signIn(a.User("bob"))
	teammate.get("/").lacks("Secret Diary").shows("1 feed").press("Follow it").shows("Added 1 feed", "Town News")
	upload(teammate, exported).shows("Added 1 feed", "You follow it already")
	upload(teammate, "not a list").is(http.StatusUnprocessableEntity).shows("OPML")
	source.press("Stop following").shows("You follow 1 source", "Shared by your team").press("Follow Town News").shows("You follow 2 sources")
}

func TestInboxes(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	made := signIn(u).get("/sources").press("Make an inbox", "inbox", "Builds")
	push := "/v1/inboxes/" + hosttest.List[wire.Inbox](u.Caller, "/v1/inboxes")[0].ID + "/alerts"
	sender := a.With(made.secret())
	sender.Do(http.MethodPost, push, harbour)
	a.Drain()
	equal(t, "its maker follows it", u.Latest().Title, harbour.Title)
	replaced := made.press("Rename", "name", "CI").shows("CI").lacks(made.secret()).press("Replace them")
	equal(t, "the old token is refused", sender.Try(http.MethodPost, push, harbour) != nil, true)
	replaced.press("Delete the inbox").shows("You follow nothing yet")
}

func TestPausedDestinationIsAnnouncedEverywhereAndResumes(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	paused, hook := u.Destination(domain.Webhook)
	pause(u, hook)
	c := signIn(u)
	for _, p := range append(crawl(c), c.get("/nowhere")) {
		if p.url.Path != "/destinations/"+paused.ID { // which says so at more length
			p.shows("webhook is paused")
		}
	}
	hook.Reply(http.StatusOK, "")
	resumed := c.get("/").follow("Fix it").shows("answered 410", "this hook was removed").press("Resume").lacks("is paused")
	a.Advance(time.Minute)
	sent := len(hook.Delivered())
	equal(t, "what waited is sent", hook.Delivered()[0].Title, "An outage in the east")
	c.get(resumed.url.String()).press("Re-send")
	a.Drain()
	equal(t, "re-sent", len(hook.Delivered()), sent+1)
}

func TestDestinations(t *testing.T) {
	a := hosttest.New(t)
	u, chat := a.User("ada"), a.Receiver()
	c := signIn(u)
	refused := c.get("/destinations").press("Add and send", "kind", "telegram", "address", chat.URL+"/hunter2").shows("needs a chat_id")
	added := refused.press("Add and send", "chat_id", "42").shows("The test got through", "only on this machine")
	equal(t, "the address is shown", strings.Contains(added.body, "hunter2"), false)
	saved := added.press("Save", "name", "Phone", "daily_cap", "7", "one_tap", "", "track_opens", "on").shows("Saved")
	d := hosttest.List[wire.Destination](u.Caller, "/v1/destinations")[0]
	if d.Name != "Phone" || d.DailyCap != 7 || d.OneTap || !d.TrackOpens || !d.Calm || d.ChatID != "42" {
		t.Fatalf("the destination is %+v", d)
	}
	saved.press("Delete the destination").shows("Nowhere yet").press("Add and send", "kind", "desktop", "address", "left over", "name", "Ada's $PC").
		shows(`feedme monitor --name 'Ada'\''s $PC'`)
}
