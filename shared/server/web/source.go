package web

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/internal/webaddr"
	"feedme/shared/wire"
)

var modes = []choice{
	{string(domain.Auto), "Filter", "Hold what I am unlikely to want, but never an alert from monitoring."},
	{string(domain.Filtered), "Filter everything", "Alerts from monitoring may be held too."},
	{string(domain.Shadow), "Shadow", "Deliver everything, and note what would have been held."},
	{string(domain.Unfiltered), "Rules only", "Do not ask the learned filter."},
}

var timings = []choice{
	{Value: string(domain.Instant), Label: "As they arrive"},
	{Value: string(domain.Daily), Label: "In the daily digest"},
	{Value: string(domain.Weekly), Label: "In the weekly digest"},
}

type sourceView struct {
	wire.Subscription
	Modes, Timings []choice
	// CanShare is set if the team cannot join the feed, and the user could let it.
	CanShare bool
}

func (v *visit) sourcePage() error {
	sub, err := v.svc.Feeds.Subscription(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	if sub.Kind == domain.ReaderAccount {
		return v.done("reader", "")
	}
	closed := sub.Private || !sub.Shared && webaddr.MayHoldKey(sub.URL)
	view := sourceView{Subscription: sub, Modes: modes, Timings: timings, CanShare: closed && !sub.Credentials}
	return v.render("source", sub.Title, view)
}

func (v *visit) changeSource(change wire.SubscriptionChange, news string) error {
	if _, err := v.svc.Feeds.ChangeSubscription(v.ctx, v.User, v.id(), change); err != nil {
		return err
	}
	return v.done("sources/"+v.id(), news)
}

func (v *visit) saveSource() error {
	minutes, err := v.number("interval", "the minutes between checks")
	if err != nil {
		return err
	}
	warnAfter, err := v.number("warn_after", "the minutes before a warning")
	if err != nil {
		return err
	}
	change := wire.SubscriptionChange{
		Title:        v.edited("title"),
		Topics:       ifChanged(v, "topics", v.list("topics")),
		Destinations: ifChanged(v, "destinations", v.ticks("destinations")),
		Mode:         ifChanged(v, "mode", domain.Mode(v.field("mode"))),
		Timing:       ifChanged(v, "timing", domain.Timing(v.field("timing"))),
		Edits:        ifChanged(v, "edits", v.checked("edits")),
		EveryTelling: ifChanged(v, "every_telling", v.checked("every_telling")),
		Interval:     ifChanged(v, "interval", minutes),
		WarnAfter:    ifChanged(v, "warn_after", warnAfter),
		UserAgent:    v.edited("user_agent"),
	}
	return v.changeSource(change, "Saved.")
}

const maxHours = 24 * 366

// hoursAhead reads a field of hours as a time from now. Zero is the zero time.
func (v *visit) hoursAhead(name string) (time.Time, error) {
	hours, err := v.number(name, "the hours")
	if err != nil || hours == 0 {
		return time.Time{}, err
	}
	if hours < 0 || hours > maxHours {
		return time.Time{}, domain.ErrInvalid.Errorf("choose a time from an hour to a year")
	}
	return v.Now().Add(time.Duration(hours) * time.Hour), nil
}

func (v *visit) mute() error {
	until, err := v.hoursAhead("hours")
	if err != nil {
		return err
	}
	news := "Muted. Its alerts are held in your history meanwhile."
	if until.IsZero() {
		news = "No longer muted."
	}
	return v.changeSource(wire.SubscriptionChange{MutedUntil: &until}, news)
}

func (v *visit) saveCredentials() error {
	credentials, err := v.credentials()
	if err != nil {
		return err
	}
	if credentials.IsEmpty() {
		return domain.ErrInvalid.Errorf("give a user name and password, or a header; nothing was changed")
	}
	return v.changeSource(wire.SubscriptionChange{Credentials: &credentials}, "The credentials work, and are saved.")
}

func (v *visit) removeCredentials() error {
	return v.changeSource(wire.SubscriptionChange{Credentials: &wire.Credentials{}}, "The credentials are removed.")
}

func (v *visit) saveAddress() error {
	change := wire.SubscriptionChange{Address: new(v.field("address")), Shared: v.checked("shared")}
	return v.changeSource(change, "The address works, and is saved. The feed keeps its history.")
}

func (v *visit) shareSource() error {
	return v.changeSource(wire.SubscriptionChange{Shared: true}, "Your team can now see this feed and follow it.")
}

func (v *visit) refresh() error {
	found, err := v.svc.Feeds.Refresh(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	if found.New == 0 {
		return v.done("sources/"+v.id(), "The feed has nothing new.")
	}
	return v.done("sources/"+v.id(), "Found "+text.Plural(found.New, "new alert")+".")
}

func (v *visit) unfollow() error {
	if err := v.svc.Feeds.Unsubscribe(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("sources", "You no longer follow it. Its alerts stay in your history.")
}
