package web

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type severalView struct {
	Followed       []wire.Subscription
	Topics         []string
	Modes, Timings []choice
}

// severalPage changes or removes several sources at once.
func (v *visit) severalPage() error {
	subs, err := v.svc.Feeds.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := severalView{Followed: subs, Modes: modes, Timings: timings}
	topics := map[string]string{} // one spelling of each
	for _, sub := range subs {
		for _, topic := range sub.Topics {
			key := strings.ToLower(topic)
			topics[key] = cmp.Or(topics[key], topic)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(topics)) {
		view.Topics = append(view.Topics, topics[key])
	}
	return v.render("sources-several", "Change several sources", view)
}

// tickSeveral ticks all the sources, none, or those of one more topic, and shows the form again as it was filled in.
func (v *visit) tickSeveral() error {
	subs, err := v.svc.Feeds.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	typed := v.r.PostForm
	if v.checked("none") {
		typed.Del("sources")
	}
	isTopic := func(topic string) bool { return strings.EqualFold(topic, v.field("topic")) }
	for _, sub := range subs {
		if v.checked("all") || slices.ContainsFunc(sub.Topics, isTopic) {
			typed.Add("sources", sub.ID)
		}
	}
	return v.redirectWith(v.Root+"sources/several", flash{Typed: typed})
}

var errNoneTicked = domain.ErrInvalid.Errorf("tick at least one source")

func (v *visit) changeSeveral() error {
	request, err := v.severalChange()
	if err != nil {
		return err
	}
	changed, err := v.svc.Feeds.ChangeSubscriptions(v.ctx, v.User, request)
	if err != nil {
		return err
	}
	return v.done("sources", "Changed "+text.Plural(len(changed.Subscriptions), "source")+".")
}

// severalChange reads the form, in which an empty field leaves a setting as it is.
func (v *visit) severalChange() (wire.SeveralChange, error) {
	request := wire.SeveralChange{
		Several: wire.Several{IDs: v.ticks("sources")},
		Change: wire.SubscriptionChange{
			Mode:   (*domain.Mode)(v.filled("mode")),
			Timing: (*domain.Timing)(v.filled("timing")),
		},
	}
	if len(request.IDs) == 0 {
		return request, errNoneTicked
	}
	request.AddTopics = v.list("add_topics")
	if v.field("remove_topic") != "" {
		request.RemoveTopics = []string{v.field("remove_topic")}
	}
	if v.checked("everywhere") {
		request.Change.Destinations = &[]string{}
	} else if v.checked("destinations") {
		request.Change.Destinations = new(v.ticks("destinations"))
	}
	if v.field("hours") != "" {
		until, err := v.hoursAhead("hours")
		if err != nil {
			return request, err
		}
		request.Change.MutedUntil = &until
	}
	if request.Change == (wire.SubscriptionChange{}) && len(request.AddTopics)+len(request.RemoveTopics) == 0 {
		return request, domain.ErrInvalid.Errorf("choose what to change")
	}
	return request, nil
}

func (v *visit) unfollowSeveral() error {
	if !v.checked("sources") {
		return errNoneTicked
	}
	removed, err := v.svc.Feeds.UnsubscribeSeveral(v.ctx, v.User, wire.Several{IDs: v.ticks("sources")})
	if err != nil {
		return err
	}
	sources := text.Plural(len(removed.Subscriptions), "source")
	return v.done("sources", "You no longer follow "+sources+". The alerts stay in your history.")
}
