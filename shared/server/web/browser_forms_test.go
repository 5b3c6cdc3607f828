//go:build browser

package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func TestBrowserSecretsOutliveAReloadAndBack(t *testing.T) {
	a := hosttest.New(t)
	u := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	b := signedInTab(u)
	made := func(page, field, button string) string {
		t.Helper()
		b.open(page)
		b.fill(field, "Made")
		b.submit(button)
		secret := b.secret()
		b.submit(`nav [href=rules]`)
		b.back()
		b.holds(`!document.querySelector(".secret")`)
		b.reloadAndGoBack()
		return secret
	}

	a.With(made("/settings", "[name=token]", "[action='settings/tokens'] button")).Do(http.MethodGet, "/v1/me", nil)
	newClient(a).get(made("/team", "[name=person]", "[action$=invite] button")).shows("Sign in as Made")
	sender := a.With(made("/sources", "[name=inbox]", "[action=inboxes] button"))
	push := "/v1/inboxes/" + hosttest.List[wire.Inbox](u.Caller, "/v1/inboxes")[0].ID + "/alerts"
	sender.Do(http.MethodPost, push, harbour)

	b.click("details:has([action$='/token']) summary")
	b.submit("[action$='/token'] button")
	sender = a.With(b.secret())
	b.reloadAndGoBack()
	sender.Do(http.MethodPost, push, harbour)
}

func TestBrowserKeepsWhatWasTypedAndNotSaved(t *testing.T) {
	a := hosttest.New(t)
	b := signedInTab(a.User("ada"))
	b.open("/settings")
	b.retype("[name=zone]", "Berlin")
	b.fill("[name=token]", "Unfinished")
	b.send("[action=settings] .main", "not a time zone")
	b.has("[name=zone]", "Berlin")
	b.has("[name=token]", "Unfinished")

	b.retype("[name=zone]", "Europe/Berlin")
	b.send("[action=settings] .main", "Saved")
	b.submit(`nav [href=rules]`)
	b.submit(`nav [href=settings]`)
	b.has("[name=zone]", "Europe/Berlin")
	b.has("[name=token]", "")
}

func TestBrowserBudgetShowsWhatItWouldSave(t *testing.T) {
	a := hosttest.New(t)
	u, _ := livedIn(a, 2)
	b := signedInTab(u)
	agree := func(percent string) {
		t.Helper()
		b.has("[name=budget]", percent)
		b.has(".budget output", percent+"%")
	}
	b.open("/filter")
	b.do(chromedp.Focus(chromedp.CSS("[name=budget]")))
	b.keys(kb.Home + strings.Repeat(kb.ArrowRight, 30))
	b.submit(`nav [href=rules]`)
	b.back()
	agree("30")

	b.fill("[name=words]", "harbours")
	b.submit(".budget .main")
	b.sees("Your miss budget is 30%")
	b.has("[name=words]", "harbours")
	b.reloadAndGoBack()

	u.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{MissBudget: new(0.1)})
	b.back()
	agree("10")
}

func TestBrowserSourceForms(t *testing.T) {
	a := hosttest.New(t)
	u, town := a.User("ada"), newFeed(a, "Town News", "A story")
	b := signedInTab(u)
	b.open("/sources")
	b.fill("[name=url]", a.Receiver().URL)
	b.send("[action=sources] .main", "cannot be read")
	b.retype("[name=url]", town.URL)
	b.send("[action=sources] .main", "You follow “Town News”")
	b.has("[name=url]", "")

	b.submit(".rows .name")
	b.fill("[name=topics]", `"Law, order", town`)
	b.send("form:has([name=topics]) .main", "Saved")
	b.fill("[name=title]", "Local")
	b.send("form:has([name=topics]) .main", "Saved")
	b.send("[name=hours][value='24']", "Muted")
	b.send("[action$=refresh] button", "nothing new")
	sub := hosttest.List[wire.Subscription](u.Caller, "/v1/subscriptions")[0]
	equal(t, "the topics", strings.Join(sub.Topics, "|"), "Law, order|town")
	b.click("details.danger summary")
	b.send("[action$=delete] button", "no longer follow")
}

func TestBrowserRuleForms(t *testing.T) {
	a := hosttest.New(t)
	u, _, _ := delivered(a, harbour)
	u.Rule(`has(title, "webinar")`, domain.Hold)
	b := signedInTab(u)
	b.open("/rules/new")
	b.fill("input[name=value]", "harbour")
	b.sees("It matches 1 of")
	b.send("form.rule .main", "The rule is saved")
	b.submit("[aria-label='Move rule 2 up']")
	b.reloadAndGoBack()
	b.submit(".rules .sentence")
	b.send("[formaction$=delete]", "deleted")
	equal(t, "rules", len(hosttest.List[wire.Rule](u.Caller, "/v1/rules")), 1)
}

func TestBrowserKeepsADraftRuleThroughBackAndAReload(t *testing.T) {
	b := signedInTab(hosttest.New(t).User("ada"))
	b.open("/rules/new")
	b.fill("input[name=value]", "harbour")
	b.submit("[name=expression]")
	b.back()
	b.has("input[name=value]", "harbour")

	const unfinished = `has(title, "harbour") && has(summary,`
	b.submit("[name=expression]")
	b.retype("[name=when]", unfinished)
	b.submit("form.rule .main")
	b.holds(`!!document.querySelector("[data-refused]")`)
	b.reload()
	b.has("[name=when]", unfinished)
}

func TestBrowserFitsALongNameIntoAChoice(t *testing.T) {
	u := hosttest.New(t).User("ada")
	to, _ := u.Destination(domain.Slack)
	u.Do(http.MethodPatch, "/v1/destinations/"+to.ID, wire.DestinationChange{Name: new(strings.Repeat("W", 60))})
	signedInTab(u).lookAt("rule-long-name", "/rules/new")
}

func TestBrowserPeopleForms(t *testing.T) {
	a := hosttest.New(t)
	u, bob := a.NewUser(wire.NewUser{Name: "ada", Admin: true}), a.User("bob")
	a.User("eve")
	bob.Inbox("Builds")
	phone, b := signIn(u), signedInTab(u)
	b.open("/settings")
	b.sees("Chrome on")
	b.send("[aria-label='Sign out A browser']", "signed out")
	phone.get("/settings").is(http.StatusUnauthorized)

	b.open("/team")
	b.fill("[name=channel]", "ops")
	b.send("[action$=channels] button", "you manage it")
	b.open("/team/" + bob.ID)
	b.click("details.danger summary")
	b.click("[name=replace_tokens]")
	b.fill("[name=confirm]", "rob")
	b.send("button.danger", "Nothing was deleted")
	b.retype("[name=confirm]", "bob")
	b.send("button.danger", "The new token of Builds")

	b.open("/settings")
	b.click("details.danger summary")
	b.fill("[name=successor]", "eve")
	b.fill("[name=confirm]", "ada")
	b.send("[action='settings/delete'] button", "Your account is deleted")
}

func TestBrowserOffersOneMoreConditionAtATime(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Do(http.MethodPut, "/v1/lists/stack", wire.ListItems{Items: []string{"nginx"}})
	u.Inbox("Advisories").Push(wire.PushedAlert{Title: "nginx, CVSS 9.8"}, wire.PushedAlert{Title: "nginx, CVSS 4.0"})
	b := signedInTab(u)
	shown := func(names string) {
		t.Helper()
		b.holds(`[...document.querySelectorAll(".builder [name]")].filter((e) => e.checkVisibility()).map((e) => e.name).join() == "` + names + `"`)
	}
	b.open("/rules/new?field=list&list=stack")
	shown("action,field,list,field2")
	b.sees("It matches 2 of")
	b.fill("[name=field2]", "whose CVSS")
	shown("action,field,list,field2,value2,field3")
	b.fill("[name=value2]", "9")
	b.sees("It matches 1 of")
	b.look("rule-conditions")
	b.send("button.main", "and whose CVSS score is at least 9")
}

func TestBrowserTicksAddUpAndEnterSaves(t *testing.T) {
	u := hosttest.New(t).User("ada")
	for _, topic := range []string{"work", "home", "play"} {
		u.Subscribe(wire.NewSubscription{Source: u.Inbox("For " + topic).ID, AddTopics: []string{topic}})
	}
	b := signedInTab(u)
	b.open("/sources/several")
	b.fill("[name=add_topics]", "calm")
	b.submit("button[value=work]")
	b.submit("button[value=home]")
	b.reload()
	b.has("[name=add_topics]", "calm")
	b.look("several-ticked")
	b.navigate(func() { b.fill("[name=add_topics]", "\r") })
	b.sees("Changed 2 sources")
}

func TestBrowserShowsATriedMappingInView(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	_ = pushUnreadable(a, u.Inbox("Jobs"))
	b := signedInTab(u)
	b.look("history-refusing")
	b.lookAt("sources-refusing", "/sources")
	b.submit(".trouble a")
	b.look("inbox-refusing")
	b.fill("[name=title]", "body.job.name")
	b.fill("[name=url]", "body.link")
	b.submit("[formmethod=get]")
	b.holds(`document.getElementById("tried").getBoundingClientRect().bottom <= innerHeight`)
	b.look("inbox-tried")
}
