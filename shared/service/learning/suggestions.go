package learning

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/rule"
	"feedme/shared/service/internal/listing"
	"feedme/shared/service/rules"
	"feedme/shared/wire"
)

// suggestible has, for each kind of feature, its field in the rule builder and how a sentence names it.
var suggestible = map[feature.Kind]struct{ field, phrase string }{
	feature.Source: {field: "source_id", phrase: "from"},
	feature.Author: {field: "author", phrase: "by"},
	feature.Host:   {field: "host", phrase: "linking to"},
	feature.Tag:    {field: "tag", phrase: "tagged"},
	feature.Word:   {field: "text", phrase: "with the word"},
}

// Suggestions lists rules that the user's ratings call for and that the user does not have.
func (s *Service) Suggestions(ctx context.Context, user domain.User) ([]wire.Suggestion, error) {
	profile, err := s.profile(ctx, user)
	if err != nil {
		return nil, err
	}
	saved := listing.Map(rules.Live(user, s.Now()), func(r domain.Rule) *rule.Shape { return rule.ShapeOf(r.When) })
	suggestions := []wire.Suggestion{}
	for _, found := range profile.features.Suggestions(profile.tallies) {
		when, err := rule.Build(suggestible[found.Influence.Kind].field, found.Influence.Value)
		if err != nil {
			continue // no rule can name this value
		}
		shape := rule.ShapeOf(when)
		covers := func(other *rule.Shape) bool { return other.Covers(shape) }
		if !slices.ContainsFunc(saved, covers) {
			suggestion := wire.Suggestion{When: when, Action: found.Action, Why: whySuggested(found)}
			suggestions = append(suggestions, suggestion)
		}
	}
	return suggestions, nil
}

// whySuggested says that it counts rated alerts, since a trial of the rule counts all that match.
func whySuggested(found filter.Suggestion) string {
	influence := found.Influence
	verb := "disliked"
	count := influence.Count.Down
	if found.Action == domain.Deliver {
		verb = "liked"
		count = influence.Count.Up
	}
	return fmt.Sprintf("You %s %d of the %d that you rated %s “%s”.",
		verb, count, influence.Count.Total(), suggestible[influence.Kind].phrase, influence.Label)
}
