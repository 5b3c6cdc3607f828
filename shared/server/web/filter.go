package web

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type statedTopic struct {
	Name string
	View domain.TopicView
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

// CheckInsAnswered is how many alerts of check-ins the measured miss rate can go by.
func (f filterView) CheckInsAnswered() int64 { return f.CheckIns.Up + f.CheckIns.Down }

// Answers counts those and the spot checks.
func (f filterView) Answers() int64 { return f.SpotChecksRated() + f.CheckInsAnswered() }

// SpotChecksRated is how many spot checks the measured miss rate can go by.
func (f filterView) SpotChecksRated() int64 { return f.SpotChecks.Up + f.SpotChecks.Down }

// Expected is the miss rate that the model expects. It is empty during the warm-up.
func (f filterView) Expected() string {
	if f.ExpectedMisses == nil {
		return ""
	}
	return percent(*f.ExpectedMisses)
}

func (v *visit) filterPage() error {
	model, preview, err := v.svc.Learning.ModelAndPreview(v.ctx, v.User)
	if err != nil {
		return err
	}
	topics, err := v.statedTopics()
	if err != nil {
		return err
	}
	view := filterView{
		Model:   model,
		Preview: preview,
		Slider:  int(math.Round(model.MissBudget * 100)),
		Noise:   newNoiseChart(model),
		Missed:  newMissChart(model),
		Topics:  topics,
	}
	// Without scripts, the Preview button asks for the page again with the budget to try.
	tried, err := strconv.Atoi(v.field("budget"))
	if err == nil && tried >= 0 && tried < len(preview.Budgets) {
		view.Slider = tried
	}
	return v.render("filter", "My filter", view)
}

// statedTopics lists the topics of the user's subscriptions, and any other that they have stated a view of.
func (v *visit) statedTopics() ([]statedTopic, error) {
	subs, err := v.svc.Feeds.Subscriptions(v.ctx, v.User)
	if err != nil {
		return nil, err
	}
	stated := v.User.Settings.Interests.Topics
	names := slices.AppendSeq(topicsOf(subs), maps.Keys(stated))
	slices.Sort(names)
	var topics []statedTopic
	for _, name := range slices.Compact(names) {
		topics = append(topics, statedTopic{Name: name, View: stated[name]})
	}
	return topics, nil
}

func (v *visit) saveBudget() error {
	budget, err := strconv.Atoi(v.field("budget"))
	if err != nil {
		return domain.ErrInvalid.Errorf("choose a miss budget from 0%% to 50%%")
	}
	share := float64(budget) / 100
	if _, err := v.svc.Settings.Change(v.ctx, v.User, wire.SettingsChange{MissBudget: &share}); err != nil {
		return err
	}
	return v.done("filter", "Your miss budget is "+percent(share)+".")
}

// statedWords takes each line as one interest, unless it is plainly a list of them.
func statedWords(lines []string) []string {
	var words []string
	for _, line := range lines {
		if text.IsSentence(line) {
			words = append(words, line)
		} else {
			words = append(words, splitList(line)...)
		}
	}
	return words
}

func (v *visit) saveInterests() error {
	parts := wire.SettingsParts{Liking: map[string]int{}, Familiarity: map[string]int{}}
	if v.changed("words") {
		parts.Words = new(statedWords(v.lines("words")))
	}
	if v.changed("authors") {
		parts.Authors = new(v.lines("authors"))
	}
	for _, name := range v.ticks("topic") {
		if !v.changed("liking:"+name, "familiarity:"+name) {
			continue
		}
		liking, err := v.number("liking:"+name, "a topic’s liking")
		if err != nil {
			return err
		}
		familiarity, err := v.number("familiarity:"+name, "a topic’s familiarity")
		if err != nil {
			return err
		}
		parts.Liking[name] = liking
		parts.Familiarity[name] = familiarity
	}
	if _, err := v.svc.Settings.Change(v.ctx, v.User, wire.SettingsChange{Parts: &parts}); err != nil {
		return err
	}
	return v.done("filter", "Your interests are saved.")
}
