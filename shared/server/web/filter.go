package web

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

type statedTopic struct {
	Name string
	domain.TopicView
}

type filterView struct {
	wire.Model
	Preview wire.Preview
	// Slider is the budget on show, in percent. It indexes Preview.Budgets.
	Slider int
	Noise  noiseChart
	Missed *missChart
	Topics []statedTopic
}

func (v *visit) filterPage() error {
	model, err := v.svc.Model(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := filterView{Model: model, Slider: int(math.Round(model.MissBudget * 100)), Noise: newNoiseChart(model), Missed: newMissChart(model)}
	if view.Preview, err = v.svc.Preview(v.ctx, v.User); err != nil {
		return err
	}
	if tried, err := strconv.Atoi(v.field("budget")); err == nil && tried >= 0 && tried < len(view.Preview.Budgets) {
		view.Slider = tried
	}
	subs, err := v.svc.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	stated := v.User.Settings.Interests.Topics
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(topicsOf(subs), maps.Keys(stated))))) {
		view.Topics = append(view.Topics, statedTopic{name, stated[name]})
	}
	return v.render("filter", "My filter", view)
}

func (v *visit) saveBudget() error {
	budget, err := strconv.Atoi(v.field("budget"))
	if err != nil {
		return domain.ErrInvalid.Errorf("choose a miss budget from 0%% to 50%%")
	}
	share := float64(budget) / 100
	if _, err := v.svc.ChangeSettings(v.ctx, v.User, wire.SettingsChange{MissBudget: &share}); err != nil {
		return err
	}
	return v.done("filter", "Your miss budget is "+percent(share)+".")
}

func (v *visit) saveInterests() error {
	interests := domain.Interests{Words: v.list("words"), Authors: v.lines("authors"), Topics: map[string]domain.TopicView{}}
	for _, name := range v.ticks("topic") {
		liking, err := v.number("liking:"+name, "a topic’s liking")
		if err != nil {
			return err
		}
		familiarity, err := v.number("familiarity:"+name, "a topic’s familiarity")
		if err != nil {
			return err
		}
		interests.Topics[name] = domain.TopicView{Liking: liking, Familiarity: familiarity}
	}
	if _, err := v.svc.ChangeSettings(v.ctx, v.User, wire.SettingsChange{Interests: &interests}); err != nil {
		return err
	}
	return v.done("filter", "Your interests are saved.")
}
