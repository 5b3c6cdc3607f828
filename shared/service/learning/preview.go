package learning

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// closestShown is how many of the alerts that a budget would hold are named.
const closestShown = 3

// Preview tries budgets from 0% to 50%, in steps of 1%, on the alerts that a user's threshold comes from.
func (s *Service) Preview(ctx context.Context, user domain.User) (wire.Preview, error) {
	state, err := s.filterState(ctx, user)
	if err != nil {
		return wire.Preview{}, err
	}
	return s.preview(ctx, user, state)
}

func (s *Service) preview(ctx context.Context, user domain.User, state filterState) (wire.Preview, error) {
	// What the largest budget would hold includes what any other would.
	mostHeld := state.outlook.With(domain.MaxMissBudget).Under
	atStake := listing.Map(mostHeld, func(p filter.Prospect) string { return p.Alert })
	alerts, err := s.Store.Alerts(ctx, user.Team, atStake)
	if err != nil {
		return wire.Preview{}, fmt.Errorf("reading the alerts of a preview: %w", err)
	}
	ratings, err := s.Store.RatingsByID(ctx, user, atStake)
	if err != nil {
		return wire.Preview{}, fmt.Errorf("reading the ratings of a preview: %w", err)
	}

	preview := wire.Preview{Scored: len(state.stream)}
	for percent := range int(domain.MaxMissBudget*100) + 1 {
		budget := float64(percent) / 100
		forecast := state.outlook.With(budget)
		slices.SortStableFunc(forecast.Under, func(a, b filter.Prospect) int { return cmp.Compare(b.Score, a.Score) })
		tried := wire.BudgetPreview{Budget: budget, Threshold: forecast.Threshold, Under: len(forecast.Under)}
		for _, under := range forecast.Under {
			if alert, kept := alerts[under.Alert]; kept && len(tried.Closest) < closestShown {
				tried.Closest = append(tried.Closest, alert.Title)
			}
			if ratings[under.Alert].Thumb == domain.Up {
				tried.Liked++
			}
		}
		preview.Budgets = append(preview.Budgets, tried)
	}
	return preview, nil
}
