package cli

import (
	"net/http"
	"testing"

	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestApplyFollowsAFeedThatATeammateMoved(t *testing.T) {
	sh := newShell(t)
	site := sh.site()
	bob := sh.User("bob")
	sub := bob.Subscribe(wire.NewSubscription{URL: site.URL + "/first.xml"})
	moveTo := func(path string) {
		bob.Do(http.MethodPatch, "/v1/subscriptions/"+sub.ID, wire.SubscriptionChange{Address: new(site.URL + path)})
	}
	ada := sh.become("ada")
	sh.ok("feeds join --all")

	// Neither the feed's id nor Ada's subscription knows of the second address.
	var files []string
	for _, path := range []string{"/second.xml", "/third.xml"} {
		files = append(files, sh.ok("export config"))
		moveTo(path)
	}
	for _, file := range files {
		sh.pipe(file).ok("apply - --prune", "Nothing to change")
	}

	both := "feeds: [" + site.URL + "/first.xml, " + site.URL + "/third.xml]"
	sh.pipe(both).ok("apply - --prune", "Made 1 change")
	if subs := hosttest.List[wire.Subscription](ada.Caller, "/v1/subscriptions"); len(subs) != 2 {
		t.Errorf("a file with the old address and the new one gives %+v", subs)
	}
}

func TestApplyFollowsAnInboxThatATeammateRenamed(t *testing.T) {
	sh := newShell(t)
	ada := sh.become("ada")
	bob := sh.User("bob")
	inbox := bob.Inbox("Builds", ada)
	file := sh.ok("export config", "name: Builds")
	bob.Do(http.MethodPatch, "/v1/inboxes/"+inbox.ID, wire.InboxChange{Name: new("CI")})

	sh.pipe(file).ok("apply - --prune", "Nothing to change")
	sh.pipe("inboxes: [{name: builds}, {name: CI}]").ok("apply - --prune", "Made 1 change")
}
