package web

import (
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

type settingsView struct {
	Tokens   []wire.Token
	Weekdays []choice
	Browsers []wire.Session
	// ThisBrowser is the id of the session that is asking.
	ThisBrowser string
	Removal     removal
	// Restless has the destinations that ignore quiet hours.
	Restless []wire.Destination
}

func (v *visit) settingsPage() error {
	tokens, err := v.svc.Accounts.Tokens(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := settingsView{Tokens: tokens, ThisBrowser: v.caller.Token.ID}
	view.Browsers, err = v.svc.Accounts.Sessions(v.ctx, v.User)
	if err != nil {
		return err
	}
	view.Removal, err = v.removalOf(v.User.ID, v.User.Channel)
	if err != nil {
		return err
	}
	destinations, err := v.svc.Destinations.List(v.ctx, v.User)
	if err != nil {
		return err
	}
	view.Restless = slices.DeleteFunc(destinations, func(d wire.Destination) bool { return !d.IgnoresQuietHours() })
	for i := range 7 {
		day := time.Weekday((i + 1) % 7).String()
		view.Weekdays = append(view.Weekdays, choice{Value: strings.ToLower(day), Label: day})
	}
	return v.render("settings", "Settings", view)
}

func (v *visit) saveSettings() error {
	change := wire.SettingsChange{TimeZone: v.edited("zone")}
	change.NoCheckIns = ifChanged(v, "check_ins", !v.checked("check_ins"))
	change.EveryTelling = ifChanged(v, "every_telling", v.checked("every_telling"))
	if v.changed("quiet_from", "quiet_until") {
		change.Quiet = &domain.QuietHours{From: v.field("quiet_from"), Until: v.field("quiet_until")}
	}
	change.Parts = &wire.SettingsParts{DigestAt: v.edited("digest_at"), DigestWeekday: v.edited("digest_weekday")}
	if v.changed("digest_size") {
		size, err := v.number("digest_size", "the size of a digest")
		if err != nil {
			return err
		}
		change.Parts.DigestSize = &size
	}
	if _, err := v.svc.Settings.Change(v.ctx, v.User, change); err != nil {
		return err
	}
	return v.done("settings", "Saved.")
}
