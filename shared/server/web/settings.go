package web

import (
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

type settingsView struct {
	Tokens   []wire.Token
	Weekdays []choice
}

func (v *visit) settingsPage() error {
	tokens, err := v.svc.Tokens(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := settingsView{Tokens: tokens}
	for i := range 7 {
		day := time.Weekday((i + 1) % 7).String()
		view.Weekdays = append(view.Weekdays, choice{Value: strings.ToLower(day), Label: day})
	}
	return v.render("settings", "Settings", view)
}

func (v *visit) saveSettings() error {
	change := wire.SettingsChange{TimeZone: v.edited("zone")}
	if v.changed("quiet_from", "quiet_until") {
		change.Quiet = &domain.QuietHours{From: v.field("quiet_from"), Until: v.field("quiet_until")}
	}
	digest := v.User.Settings.Digest
	if v.changed("digest_at") {
		digest.At = v.field("digest_at")
	}
	if v.changed("digest_weekday") {
		digest.Weekday = v.field("digest_weekday")
	}
	if v.changed("digest_held") {
		digest.Held = v.checked("digest_held")
	}
	change.Digest = &digest
	if _, err := v.svc.ChangeSettings(v.ctx, v.User, change); err != nil {
		return err
	}
	return v.done("settings", "Saved.")
}

func (v *visit) createToken() error {
	token, err := v.svc.CreateToken(v.ctx, v.User, wire.Named{Name: v.field("token")})
	if err != nil {
		return err
	}
	return v.doneWithSecret("settings", secret{
		Title: "Your new token, " + token.Name,
		Value: token.Token,
		Hint:  "It can do all that you can. Send it as Authorization: Bearer TOKEN.",
	})
}

func (v *visit) deleteToken() error {
	if err := v.svc.DeleteToken(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("settings", "The token is revoked.")
}

func (v *visit) linkForDevice() error {
	link, err := v.svc.SignInLink(v.ctx, v.caller, wire.SignInRequest{User: v.Person().ID})
	if err != nil {
		return err
	}
	return v.doneWithSecret("settings", secret{
		Title: "Your sign-in link",
		Value: link.URL,
		Hint:  "Open it on the other device, or give it to feedme login. It works once, within 7 days.",
	})
}

// confirmed checks that a user's name was typed, before something that cannot be undone.
func (v *visit) confirmed(name string) error {
	if !strings.EqualFold(v.field("confirm"), name) {
		return domain.ErrInvalid.Errorf("nothing was deleted; type “%s” to confirm", name)
	}
	return nil
}

func (v *visit) deleteData() error {
	if err := v.confirmed(v.User.Name); err != nil {
		return err
	}
	return v.deleteUser(v.User.ID, v.User.Name)
}

func (v *visit) deleteUser(id, name string) error {
	if err := v.svc.DeleteUser(v.ctx, v.caller, "", id); err != nil {
		return err
	}
	v.Root = "/"
	if id != v.Person().ID {
		return v.done("team", name+" is removed, and their data is being erased.")
	}
	v.setCookie(sessionCookie, "", -time.Second)
	return v.doneWith("deleted", "", accountDeleted{})
}

// accountDeleted lets deletedPage say so only to someone who has just deleted theirs.
type accountDeleted struct{}

func (v *visit) deletedPage() error {
	if resultOf[accountDeleted](v) == nil {
		return v.done("", "")
	}
	return v.render("deleted", "Your account is deleted", nil)
}
