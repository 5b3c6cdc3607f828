package web_test

import (
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestTheTeamPageOffersToReplaceAChannelsSecrets(t *testing.T) {
	a := hosttest.New(t)
	ada, bob, cyd := a.NewUser(wire.NewUser{Name: "ada", Admin: true}), a.User("bob"), a.User("cyd")
	request := wire.NewUser{Name: "ops", Channel: true, Managers: []string{"bob", "cyd"}}
	ops := hosttest.Call[wire.User](ada.Caller, http.MethodPost, "/v1/users", request)
	forOps := ada.Caller
	forOps.Client.As = "ops"
	forOps.Do(http.MethodPost, "/v1/destinations", wire.NewDestination{Kind: domain.AtomFeed})
	c := signIn(ada)

	offer := c.get("/team/"+ops.ID).press("Save", "managers", cyd.ID).shows("Someone no longer manages ops")
	signIn(bob).get("/team").lacks("Replace its secrets")
	offer.press("Keep them").lacks("Someone no longer manages")
	address := c.get("/team/" + ops.ID).press("Replace its secrets").shows("The new address of").secret()
	status, _ := hosttest.OpenLink(t, http.MethodGet, address)
	equal(t, "the new feed's status", status, http.StatusOK)

	c.get("/team/"+cyd.ID).shows("Also replace the feed addresses, thumbs and signing secrets of ops").
		press("Remove", "confirm", "cyd", "replace_tokens", "on").shows("The new address of").lacks("Someone no longer manages")
	status, _ = hosttest.OpenLink(t, http.MethodGet, address)
	equal(t, "the old feed's status", status, http.StatusNotFound)
}
