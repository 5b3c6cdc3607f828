package web

import (
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

// secret is shown once, in answer to the form that made it.
type secret struct{ Title, Value, Hint string }

type settingsView struct {
	Tokens   []wire.Token
	Weekdays []choice
	Secret   *secret
}

func (v *visit) settingsPage() error { return v.renderSettings(nil) }

func (v *visit) renderSettings(made *secret) error {
	tokens, err := v.svc.Tokens(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := settingsView{Tokens: tokens, Secret: made}
	for i := range 7 {
		day := time.Weekday((i + 1) % 7).String()
		view.Weekdays = append(view.Weekdays, choice{Value: strings.ToLower(day), Label: day})
	}
	return v.render("settings", "Settings", view)
}

func (v *visit) saveSettings() error {
	_, err := v.svc.ChangeSettings(v.ctx, v.User, wire.SettingsChange{
		TimeZone: new(v.field("zone")),
		Quiet:    &domain.QuietHours{From: v.field("quiet_from"), Until: v.field("quiet_until")},
		Digest:   &domain.Digest{At: v.field("digest_at"), Weekday: v.field("digest_weekday"), Held: v.checked("digest_held")},
	})
	if err != nil {
		return err
	}
	return v.done("settings", "Saved.")
}

func (v *visit) createToken() error {
	token, err := v.svc.CreateToken(v.ctx, v.User, wire.Named{Name: v.field("token")})
	if err != nil {
		return err
	}
	return v.renderSettings(&secret{"Your new token, " + token.Name, token.Token, "It can do all that you can. Send it as Authorization: Bearer TOKEN."})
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
	return v.renderSettings(&secret{"Your sign-in link", link.URL, "Open it on the other device, or give it to feedme login. It works once, within 7 days."})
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
	if id != v.Person().ID {
		v.Root = "/"
		return v.done("team", name+" is removed, and their data is being erased.")
	}
	v.caller = service.Caller{}
	v.setCookie(sessionCookie, "", -time.Second)
	return v.render("deleted", "Your account is deleted", nil)
}
