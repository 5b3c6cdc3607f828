package web

import (
	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

// destinationSwitch is a checkbox among a destination's settings.
type destinationSwitch struct {
	Field string
	Label string
	Hint  string
	// offered, if set, says which kinds have the switch.
	offered func(notify.Kind) bool
	get     func(wire.Destination) bool
	set     func(change *wire.DestinationChange, on *bool)
}

var switches = []destinationSwitch{{
	Field: "routed_only",
	Label: "Send it only what is routed to it",
	Hint:  "It gets the alerts of the rules and sources that name it, and no others. Use this for a pager.",
	get:   func(d wire.Destination) bool { return d.RoutedOnly },
	set:   func(change *wire.DestinationChange, on *bool) { change.RoutedOnly = on },
}, {
	Field:   "calm",
	Label:   "Keep it calm",
	Hint:    "Apply quiet hours, roll-ups and a daily cap, as for a chat. Otherwise it gets each alert at once.",
	offered: func(kind notify.Kind) bool { return kind.Calm == notify.CalmIfAsked },
	get:     func(d wire.Destination) bool { return d.Calm },
	set:     func(change *wire.DestinationChange, on *bool) { change.Calm = on },
}, {
	Field:   "digest_only",
	Label:   "Send it only the daily digest",
	Hint:    "Alerts from monitoring, and those of “always show” rules, still come at once.",
	offered: func(kind notify.Kind) bool { return kind.Calm != notify.NeverCalm },
	get:     func(d wire.Destination) bool { return d.DigestOnly },
	set:     func(change *wire.DestinationChange, on *bool) { change.DigestOnly = on },
}, {
	Field: "one_tap",
	Label: "Rate with one tap",
	Hint: "A thumb’s page needs no second press. " +
		"Leave this off where a link scanner runs scripts, as Microsoft’s does: it would rate for you.",
	offered: func(kind notify.Kind) bool { return kind.Name != domain.Email },
	get:     func(d wire.Destination) bool { return d.OneTap },
	set:     func(change *wire.DestinationChange, on *bool) { change.OneTap = on },
}, {
	Field: "track_opens",
	Label: "Count opening an alert as a thumbs-up",
	Hint:  "Titles then link through FeedMe, and work only while it can be reached.",
	get:   func(d wire.Destination) bool { return d.TrackOpens },
	set:   func(change *wire.DestinationChange, on *bool) { change.TrackOpens = on },
}}

type switchView struct {
	destinationSwitch
	On bool
}

func switchesOf(d wire.Destination) []switchView {
	var offered []switchView
	for _, s := range switches {
		if s.offered == nil || s.offered(notify.KindOf(d.Kind)) {
			offered = append(offered, switchView{destinationSwitch: s, On: s.get(d)})
		}
	}
	return offered
}

// saveDestination saves what the user changed, and tests the destination if that can decide whether it works.
func (v *visit) saveDestination() error {
	change, err := v.destinationChange()
	if err != nil {
		return err
	}
	destination, err := v.svc.Destinations.Change(v.ctx, v.User, v.id(), change)
	if err != nil {
		return err
	}
	if !change.MayMend() {
		return v.done("destinations/"+v.id(), "Saved.")
	}
	if err := v.identify(); err != nil { // the test must go to the new address
		return err
	}
	return v.testAndShow(destination, "Saved.")
}

func (v *visit) destinationChange() (wire.DestinationChange, error) {
	change := wire.DestinationChange{
		Name:    v.edited("name"),
		URL:     v.filled("address"),
		ChatID:  v.edited("chat_id"),
		Mention: v.edited("mention"),
		Body:    v.edited("body"),
	}
	change.SigningSecret = v.filled("signing_secret")
	if change.SigningSecret == nil && v.checked("remove_signing_secret") {
		change.SigningSecret = new("")
	}
	for _, s := range switches {
		s.set(&change, ifChanged(v, s.Field, v.checked(s.Field)))
	}
	if v.changed("daily_cap") {
		dailyCap, err := v.number("daily_cap", "the daily cap")
		if err != nil {
			return change, err
		}
		change.DailyCap = &dailyCap
	}

	headers, err := v.typedHeaders()
	if headers == nil && v.checked("remove_headers") {
		headers = &map[string]string{}
	}
	change.Headers = headers
	return change, err
}

// typedHeaders returns nil if none were typed, which keeps the saved ones.
func (v *visit) typedHeaders() (*map[string]string, error) {
	credentials, err := v.credentials()
	if err != nil || len(credentials.Headers) == 0 {
		return nil, err
	}
	return &credentials.Headers, nil
}

// makeRoutedOnly keeps from some destinations every alert that is not routed to them.
func (v *visit) makeRoutedOnly(ids []string) error {
	for _, id := range ids {
		change := wire.DestinationChange{RoutedOnly: new(true)}
		if _, err := v.svc.Destinations.Change(v.ctx, v.User, id, change); err != nil {
			return err
		}
	}
	return nil
}
