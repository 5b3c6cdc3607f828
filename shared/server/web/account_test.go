package web_test

import (
	"archive/zip"
	"io/fs"
	"net/http"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestSettingsAndTokens(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	refused := signIn(u).get("/settings").press("Save", "zone", "Berlin", "quiet_from", "22:00", "quiet_until", "07:00", "check_ins", "").shows("not a time zone")
	settings := refused.press("Save", "zone", "Europe/Berlin", "digest_weekday", "friday").shows("Saved")
	me := hosttest.Call[wire.Me](u.Caller, http.MethodGet, "/v1/me", nil)
	equal(t, "quiet hours", me.Quiet, domain.QuietHours{From: "22:00", Until: "07:00"})
	equal(t, "the digest", me.Digest, domain.Digest{At: "08:00", Weekday: "friday"})
	equal(t, "check-ins are off", me.NoCheckIns, true)

	made := settings.press("Make a token", "token", "Backups")
	script := a.With(made.secret())
	script.Do(http.MethodGet, "/v1/me", nil)
	made.press("Revoke Backups").lacks("Backups")
	equal(t, "a revoked token is refused", script.Try(http.MethodGet, "/v1/me", nil) != nil, true)
	newClient(a).get(settings.press("Make a sign-in link").secret()).press("Sign in as ada").is(http.StatusOK)
}

func TestExportAndDelete(t *testing.T) {
	a := hosttest.New(t)
	u, destination, _ := delivered(a, harbour)
	u.Rule(`has(title, "outage")`, domain.Deliver)
	u.Subscribe(wire.NewSubscription{URL: newFeed(a, "Town News", "A story").URL})
	u.Rate(u.Latest().ID, domain.Up)
	settings := signIn(u).get("/settings")
	file := settings.follow("Download a zip").body
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	a.Must(err)
	for name, want := range map[string]string{"account.json": "outage", "feeds.opml": "Town News", "ratings.jsonl": `"rating":1`, "history.jsonl": harbour.Title} {
		content, err := fs.ReadFile(archive, name)
		a.Must(err)
		if !strings.Contains(string(content), want) || strings.Contains(string(content), destination.Secret) {
			t.Errorf("%s has: %s", name, content)
		}
	}

	settings.press("Delete everything", "confirm", "yes").shows("Nothing was deleted").press("Delete everything", "confirm", "ada").shows("Your account is deleted")
	settings.get("/").is(http.StatusUnauthorized)
	a.Drain()
	equal(t, "the team's counts", a.User("bob").Counts(""), wire.Counts{})
}

func TestAdminInvitesAndRemoves(t *testing.T) {
	a := hosttest.New(t)
	admin := signIn(a.NewUser(wire.NewUser{Name: "ada", Admin: true}))
	team := admin.get("/team").press("Make an invitation", "person", "bob")
	team.press("Make an invitation", "person", "Bob").is(http.StatusConflict)
	bob := newClient(a)
	bob.get(team.follow("bob").press("Make a new invitation").secret()).press("Sign in as bob")
	bob.get("/team").shows("ada").lacks("Invite someone").lacks("Team settings")

	equal(t, "the team's history", fieldsOf(team.press("Save", "history_days", "30").root).Get("history_days"), "30")
	team.follow("bob").lacks("Make a new invitation").press("Save", "admin", "on")
	bob.get("/team").shows("Invite someone")
	team.follow("bob").press("Remove", "confirm", "bob").shows("bob is removed")
	bob.get("/team").is(http.StatusUnauthorized)
}

func TestActingForAChannel(t *testing.T) {
	a := hosttest.New(t)
	admin, bob := signIn(a.NewUser(wire.NewUser{Name: "ada", Admin: true})), a.User("bob")
	channel := admin.get("/team").press("Make a channel", "channel", "#security")
	manager := signIn(bob)
	manager.get("/team").lacks("Act for it")
	channel.press("Save", "managers", bob.ID)

	acting := manager.get("/team").follow("Act for #security").press("Add feed", "url", newFeed(a, "Advisories", "A flaw").URL).shows("You are acting for")
	a.Drain()
	rated := acting.follow("History").press("More like this").shows("You are acting for", "A flaw")
	equal(t, "the manager's own history", len(bob.History()), 0)
	equal(t, "the manager's own likes", bob.Counts("").User.Up, 0)
	equal(t, "the team's likes", bob.Counts("").Team.Up, 1)
	settings := rated.follow("Settings").lacks("API tokens").lacks("Delete this channel")
	manager.get("/team").follow("#security").lacks("Remove from the team")
	admin.get(settings.url.Path).press("Delete everything", "confirm", "#security").shows("#security is removed")
}

func TestTeamShowsThatAChannelIsFailing(t *testing.T) {
	a := hosttest.New(t)
	ada := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	c := signIn(ada)
	c.get("/team").press("Make a channel", "channel", "ops").follow("Team").shows("No destination")
	ada.Client.As = "ops"
	_, hook := ada.Destination(domain.Webhook)
	c.get("/team").lacks("No destination")
	pause(ada, hook)
	c.get("/team").follow("See why ops is").shows("You are acting for", "is paused")
}

func TestSettingsListBrowsersAndSignThemOut(t *testing.T) {
	a := hosttest.New(t)
	u, phone := a.User("ada"), newClient(a)
	const agent = "Mozilla/5.0 (iPhone; CPU iPhone OS 17_5 like Mac OS X) Version/17.5 Mobile/15E148 Safari/604.1"
	phone.post(signInLink(a, "ada"), nil, "User-Agent", agent)
	laptop, tablet := signIn(u), signIn(u)
	settings := laptop.get("/settings").shows("This one").press("Sign out Safari on an iPhone").lacks("iPhone")
	phone.get("/settings").is(http.StatusUnauthorized)
	tablet.get("/settings").is(http.StatusOK)
	settings.press("Sign out everywhere else").is(http.StatusOK)
	tablet.get("/settings").is(http.StatusUnauthorized)
}

func TestLeavingAsksAboutAdminsAndInboxes(t *testing.T) {
	a := hosttest.New(t)
	ada, bob, eve := a.NewUser(wire.NewUser{Name: "ada", Admin: true}), a.User("bob"), a.User("eve")
	ada.Inbox("Deploys")
	builds := bob.Inbox("Builds")
	admin := signIn(ada)
	removed := admin.get("/team/"+bob.ID).shows("replace the token of Builds").
		press("Remove", "confirm", "bob", "replace_tokens", "on").shows("The new token of Builds")
	a.With(removed.secret()).Do(http.MethodPost, "/v1/inboxes/"+builds.ID+"/alerts", harbour)

	refused := admin.get("/settings").press("Delete everything", "confirm", "ada").shows("only admin")
	refused.press("Delete everything", "confirm", "ada", "successor", eve.ID).shows("may still hold the tokens of Builds, Deploys")
	team := signIn(eve).get("/team").shows("Invite someone", "inbox Builds went to someone who has left")
	team.follow("Replace it").press("Replace").follow("Team").lacks("inbox Builds").shows("inbox Deploys")
}

func TestSomeoneWhoNeverSignedInIsNotOfferedAsTheSuccessor(t *testing.T) {
	a := hosttest.New(t)
	c := signIn(a.NewUser(wire.NewUser{Name: "ada", Admin: true}))
	a.NewUser(wire.NewUser{Name: "newcomer", Admin: true, Invite: true})
	c.get("/settings").shows("Nobody can take over", "Wait for newcomer").
		press("Delete everything", "confirm", "ada").is(http.StatusUnprocessableEntity)
	a.User("eve")
	c.get("/settings").shows("Who takes over?", "eve").lacks("newcomer")
}
