package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/rule"
	"feedme/shared/pipeline/classify"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// reportDays is how far back a report counts decisions.
const reportDays = 30

func addVolume(v *wire.Volume, counts map[string]int64) {
	v.Delivered += counts[string(domain.Deliver)] + counts[classify.KindShadow]
	v.Held += counts[string(domain.Hold)]
	v.Duplicates += counts[string(domain.Duplicate)]
	v.Shadow += counts[classify.KindShadow]
}

// learned is what a user's ratings have taught.
type learned struct {
	team   domain.Team
	model  domain.UserModel
	totals domain.Tally
	report filter.Report
}

func (s *Service) fitted(ctx context.Context, user domain.User) (l learned, err error) {
	if l.team, err = s.store.Team(ctx, user.Team); err != nil {
		return l, err
	}
	models, err := s.store.UserModels(ctx, user.Team, table.Strong, user.ID)
	l.model = models[user.ID]
	return l, err
}

func (s *Service) learned(ctx context.Context, user domain.User) (learned, error) {
	l, err := s.fitted(ctx, user)
	if err != nil {
		return l, err
	}
	latest, err := s.store.LatestRatings(ctx, user.Team, user.ID, filter.UserWindow)
	if err != nil {
		return l, err
	}
	profile := filter.NewProfile(user.ID, latest)
	tallies, err := s.store.Tallies(ctx, user.Team, table.Eventual, profile.Names())
	l.totals, l.report = tallies[filter.Totals], profile.Report(tallies, l.team.Judge, l.model, user.Settings)
	return l, err
}

func influenceView(i filter.Influence) wire.Influence {
	return wire.Influence{Kind: string(i.Kind), Value: i.Value, Label: i.Label, Up: i.Up, Down: i.Down, Weight: i.Weight}
}

// Model reports on a user's filter. It never says who rated what.
func (s *Service) Model(ctx context.Context, user domain.User) (wire.Model, error) {
	l, err := s.learned(ctx, user)
	if err != nil {
		return wire.Model{}, err
	}
	r := l.report
	model := wire.Model{
		Judge: l.team.Judge, MissBudget: user.Settings.MissBudget, Threshold: r.Threshold,
		WarmUp: wire.WarmUp(r.WarmUp), Misses: (*wire.Misses)(r.Misses),
		For: views(r.For, influenceView), Against: views(r.Against, influenceView),
		Meaning: string(s.meaning.State()),
		Summary: "There are not enough ratings yet to tell how much the filter misses.",
	}
	if m := r.Misses; m != nil {
		model.Summary = fmt.Sprintf("The filter held about %.1f%% of the alerts that you would have liked (between %.1f%% and %.1f%%).", 100*m.Rate, 100*m.Low, 100*m.High)
	}
	own, _ := filter.Counts(l.totals, user.ID)
	model.Ratings = wire.Count(own)
	first := s.Now().AddDate(0, 0, 1-reportDays)
	days, err := s.store.Days(ctx, user, first)
	for i := range reportDays {
		day := wire.Day{Date: first.AddDate(0, 0, i).Format(time.DateOnly)}
		addVolume(&day.Volume, days[day.Date])
		addVolume(&model.Volume, days[day.Date])
		model.Days = append(model.Days, day)
	}
	return model, err
}

// Counts returns the ratings of a feature such as "author:ada", or with none the totals.
func (s *Service) Counts(ctx context.Context, user domain.User, named string) (wire.Counts, error) {
	name := filter.TallyName(named)
	tallies, err := s.store.Tallies(ctx, user.Team, table.Strong, []string{name})
	own, team := filter.Counts(tallies[name], user.ID)
	return wire.Counts{User: wire.Count(own), Team: wire.Count(team)}, err
}

const previewAlerts = 500

// Preview tries budgets from 0% to 50%, in steps of 1%, on a user's history.
func (s *Service) Preview(ctx context.Context, user domain.User) (wire.Preview, error) {
	l, err := s.fitted(ctx, user)
	if err != nil {
		return wire.Preview{}, err
	}
	decisions, err := s.store.Decisions(ctx, user, store.Span{Reverse: true, Limit: previewAlerts})
	if err != nil {
		return wire.Preview{}, err
	}
	entries, err := s.withAlerts(ctx, user, slices.DeleteFunc(decisions, func(d domain.Decision) bool { return d.Assessment == nil || d.Verdict == domain.Backlog }))
	if err != nil {
		return wire.Preview{}, err
	}
	items, err := s.items(ctx, user, entries)
	slices.SortFunc(items, func(a, b domain.Item) int { return cmp.Compare(*b.Score, *a.Score) })
	preview := wire.Preview{Scored: len(items)}
	for percent := range int(domain.MaxMissBudget*100) + 1 {
		b := wire.BudgetPreview{Budget: float64(percent) / 100}
		b.Threshold = filter.Threshold(l.model, l.team.Judge, b.Budget)
		for _, item := range items {
			if *item.Score >= float32(b.Threshold) {
				continue
			}
			if b.Under++; b.Under <= 3 {
				b.Closest = append(b.Closest, item.Title)
			}
			if item.Rating == domain.Up {
				b.Liked++
			}
		}
		preview.Budgets = append(preview.Budgets, b)
	}
	return preview, err
}

// suggestible has, for each kind of feature, its field in the rule builder and how a sentence names it.
var suggestible = map[feature.Kind]struct{ field, phrase string }{
	feature.Source: {"source_id", "from"},
	feature.Author: {"author", "by"},
	feature.Host:   {"host", "linking to"},
	feature.Tag:    {"tag", "tagged"},
	feature.Word:   {"text", "with the word"},
}

// Suggestions lists rules that the user's ratings call for and that the user does not have.
func (s *Service) Suggestions(ctx context.Context, user domain.User) ([]wire.Suggestion, error) {
	l, err := s.learned(ctx, user)
	suggestions := []wire.Suggestion{}
	for _, found := range l.report.Suggestions {
		kind := suggestible[found.Kind]
		when, err := rule.Build(kind.field, found.Value)
		if err != nil || slices.ContainsFunc(s.liveRules(user), func(r domain.Rule) bool { return rule.Covers(r.When, when) }) {
			continue
		}
		verb, n := "disliked", found.Down
		if found.Action == domain.Deliver {
			verb, n = "liked", found.Up
		}
		suggestions = append(suggestions, wire.Suggestion{When: when, Action: found.Action, Why: fmt.Sprintf("You %s %d of %d %s “%s”.", verb, n, found.Up+found.Down, kind.phrase, found.Label)})
	}
	return suggestions, err
}
