//go:build browser

package web_test

import (
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/sso/ssotest"
	"feedme/shared/wire"
)

func TestBrowserCompanySignIn(t *testing.T) {
	c := newCompany(t, required)
	b := newTab(c.App)
	b.lookAt("company-signed-out", "/rules")
	stranger := ssotest.Employee("eve")
	stranger.Email = "eve@example.org"
	c.provider.QueueUser(stranger)
	b.click("button.main")
	b.sees("do not include eve@example.org")
	b.look("company-refused")

	b.open("/")
	c.provider.QueueUser(ssotest.Employee("ada"))
	b.click("button.main")
	b.sees("a new account here")
	b.reload()
	b.sees("Signed in as ada")
	b.lookAt("company-settings", "/settings")

	c.pass(24 * time.Hour)
	b.open("/rules")
	c.provider.QueueUser(ssotest.Employee("ada"))
	b.click("button.main")
	b.holds(`location.pathname == "/rules" && document.body.className == "app"`)

	admin := c.NewUser(wire.NewUser{Name: "admin", Admin: true})
	b.open(hosttest.Call[wire.User](admin.Caller, http.MethodPost, "/v1/users", wire.NewUser{Name: "Grace"}).SignInURL)
	b.submit("button.main")
	b.look("company-must-link")
	c.provider.QueueUser(ssotest.Employee("hopper"))
	b.click("button.main")
	b.sees("Your account is linked")
	b.sees("Signed in as Grace")
}

func TestBrowserCompanyChannel(t *testing.T) {
	a := hosttest.New(t)
	ada, ops, links := channelWithAlert(a)
	a.Operator.Do(http.MethodPatch, "/v1/users/Ada", wire.UserChange{Admin: new(true)})
	ops.Rule(`title contains "passed"`, domain.Hold)
	ops.Inbox("builds").Push(wire.PushedAlert{Title: "The nightly build passed"})
	slack := ops.SlackApp()

	b := newTab(a)
	b.open(links.Up)
	b.submit("button.main")
	b.reloadAndGoBack()
	b.open(links.Up)
	b.submit("button.main")
	b.sees("1 for, 0 against")
	b.look("company-voted")

	b.open(signInLink(a, ada.Name))
	b.submit("button.main")
	b.open("/team/" + ops.ID)
	b.click("[name=open]")
	b.look("company-channel")
	b.submit("button.main")
	b.submit("[href='team/audit']")
	b.sees("opened the history of ops")
	b.look("company-audit")
	b.lookAt("company-slack", "/as/"+ops.ID+"/destinations/"+slack.Destination.ID)

	b.open(signInLink(a, a.User("Bob").Name))
	b.submit("button.main")
	b.lookAt("company-team", "/team")
	b.submit("[href^='/as/']")
	b.click(".alert:last-child .down")
	b.sees("1 for, 1 against")
	b.click(".why summary")
	b.look("company-guest")
	b.reload()
	b.holds(`document.querySelector(".alert:last-child .down[aria-pressed=true]")`)
	equal(t, "the rating of a tie", ops.History()[1].Rating, domain.Up)
}
