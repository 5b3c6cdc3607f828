package web_test

import (
	"slices"
	"testing"

	"feedme/shared/host/hosttest"
)

func TestAddingAFeedAgainKeepsItsTopics(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	c := signIn(f.Ada)
	c.get("/sources/"+f.Sub.ID).press("Save", "topics", `"Health, safety", work`).press("Save", "warn_after", "30")
	c.get("/sources").press("Add feed", "url", f.Sub.URL, "topics", "Work, town").shows("already")
	if sub := f.Current(); !slices.Equal(sub.Topics, []string{"Health, safety", "work", "town"}) || sub.WarnAfter != 30 {
		t.Errorf("got %+v", sub)
	}
}

func TestAFeedWithAKeyIsPrivateUntilItIsShared(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	sources := signIn(f.User("bo")).get("/sources")
	added := sources.press("Add feed", "url", f.Site.URL+"/tickets?token=hunter2").shows("It is private")
	signIn(f.Ada).get("/sources").lacks("hunter2")
	added.follow("Parish news").press("Share it").shows("Your team can now see")
	signIn(f.Ada).get("/sources").shows("hunter2")
}

func TestAnEmptyFormDoesNotEraseCredentials(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	added := signIn(f.User("bo")).get("/sources").press("Add feed", "url", f.Sub.URL, "username", "bo", "password", "pw")
	source := added.follow("Parish news").press("Try and save").shows("nothing was changed", "Replace its credentials")
	source.press("Remove its credentials").shows("Give it credentials")
}

func TestARefusedAddressStaysInItsForm(t *testing.T) {
	f := hosttest.FollowSite(t, hosttest.RSSItem("a"))
	home := f.Receiver()
	refused := signIn(f.Ada).get("/sources/"+f.Sub.ID).press("Save the address", "address", home.URL).shows("cannot be read")
	home.Answer(hosttest.RSSHandler(hosttest.RSSItem("a")))
	refused.press("Save the address").shows("keeps its history")
	equal(t, "the address", f.Current().URL, home.URL)
}
