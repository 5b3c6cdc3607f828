package web

import (
	"cmp"
	"strings"

	"feedme/shared/wire"
)

// A person's other ways in: sign-in links, browsers and API tokens. The settings page lists them.

func (v *visit) linkForDevice() error {
	link, err := v.svc.Accounts.SignInLink(v.ctx, v.caller, wire.SignInRequest{User: v.Person().ID})
	if err != nil {
		return err
	}
	life := "within 7 days"
	if v.Vouches(v.Person()) {
		life = "while your company sign-in lasts"
	}
	return v.doneWithSecret("settings", secret{
		Title: "Your sign-in link",
		Value: link.URL,
		Hint:  "Open it on the other device, or give it to feedme login. It works once, " + life + ".",
	})
}

func (v *visit) signOutBrowser() error {
	if err := v.svc.Accounts.SignOut(v.ctx, v.Person(), v.id()); err != nil {
		return err
	}
	return v.done("settings", "That browser is signed out.")
}

func (v *visit) signOutOthers() error {
	if err := v.svc.Accounts.SignOutOthers(v.ctx, v.caller); err != nil {
		return err
	}
	return v.done("settings", "Every other browser is signed out, and unused sign-in links no longer work.")
}

func (v *visit) createToken() error {
	token, err := v.svc.Accounts.CreateToken(v.ctx, v.User, wire.Named{Name: v.field("token")})
	if err != nil {
		return err
	}
	hint := "It can do all that you can. Send it as Authorization: Bearer TOKEN."
	if v.SSO().Enabled() && v.Person().Linked() {
		hint += " It works only while your company sign-in lasts, and again after your next."
	}
	return v.doneWithSecret("settings", secret{
		Title: "Your new token, " + token.Name,
		Value: token.Token,
		Hint:  hint,
	})
}

func (v *visit) deleteToken() error {
	if err := v.svc.Accounts.DeleteToken(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("settings", "The token is revoked.")
}

// Browsers name those that they descend from too, so each list has the most specific first.
var (
	browserMarks = []choice{
		{Value: "Edg", Label: "Edge"},
		{Value: "OPR/", Label: "Opera"},
		{Value: "Firefox/", Label: "Firefox"},
		{Value: "FxiOS/", Label: "Firefox"},
		{Value: "Chrome/", Label: "Chrome"},
		{Value: "CriOS/", Label: "Chrome"},
		{Value: "Safari/", Label: "Safari"},
	}
	systemMarks = []choice{
		{Value: "iPhone", Label: " on an iPhone"},
		{Value: "iPad", Label: " on an iPad"},
		{Value: "Android", Label: " on Android"},
		{Value: "Windows", Label: " on Windows"},
		{Value: "Macintosh", Label: " on a Mac"},
		{Value: "CrOS", Label: " on ChromeOS"},
		{Value: "Linux", Label: " on Linux"},
	}
)

// browserName describes a User-Agent well enough for a person to tell their own devices apart.
func browserName(agent string) string {
	firstMark := func(marks []choice) string {
		for _, mark := range marks {
			if strings.Contains(agent, mark.Value) {
				return mark.Label
			}
		}
		return ""
	}
	return cmp.Or(firstMark(browserMarks), "A browser") + firstMark(systemMarks)
}
