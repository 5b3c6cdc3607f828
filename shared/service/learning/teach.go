package learning

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/internal/text"
	"feedme/shared/pipeline/train"
	"feedme/shared/wire"
)

const (
	defaultQuestions = 10
	// teachingModelAge is how old a model may be before a few new alerts are worth another fit.
	teachingModelAge = 10 * time.Minute
)

// Teach lists the unrated alerts whose ratings would teach a user's filter most, and says what it would now hold.
// The train step chooses them. Until it has, and when its choice is used up, any of the latest alerts will do.
func (s *Service) Teach(ctx context.Context, user domain.User, query wire.TeachQuery) (wire.Teach, error) {
	state, err := s.filterState(ctx, user)
	if err != nil {
		return wire.Teach{}, err
	}
	refitting := state.needsFitToTeach(s.Now())
	if refitting {
		s.Jobs.SendOrLog(ctx, train.RefitJob(user)) // if it is lost, the next request asks again
	}
	candidates := state.questions(strings.Split(query.Skip, ","))
	items, err := s.firstUnrated(ctx, user, candidates, cmp.Or(query.Limit, defaultQuestions))
	if err != nil {
		return wire.Teach{}, err
	}
	return wire.Teach{Items: items, Progress: state.progress(user.Settings.MissBudget, refitting)}, nil
}

// needsFitToTeach reports whether the model has yet to see the alerts that the user is about to rate.
func (f filterState) needsFitToTeach(now time.Time) bool {
	unseen := 0
	for _, d := range f.stream {
		if _, seen := f.model.Rescored[d.Alert]; !seen {
			unseen++
		}
	}
	manyUnseen := unseen > len(f.stream)/5
	return manyUnseen || unseen > 0 && now.Sub(f.fit.At) > teachingModelAge
}

// questions orders the stream: the model's choices, and then the rest in an order that mixes sources and days.
func (f filterState) questions(skipped []string) []domain.Decision {
	places := map[string]string{}
	for _, d := range f.stream {
		places[d.Alert] = "rest " + domain.HashID(8, d.Alert)
	}
	for i, alert := range f.model.Questions {
		places[alert] = fmt.Sprintf("chosen %03d", i)
	}
	ordered := slices.DeleteFunc(slices.Clone(f.stream), func(d domain.Decision) bool {
		return slices.Contains(skipped, d.Alert)
	})
	slices.SortFunc(ordered, func(a, b domain.Decision) int { return cmp.Compare(places[a.Alert], places[b.Alert]) })
	return ordered
}

// firstUnrated reads on, a few at a time, until it has found enough.
func (s *Service) firstUnrated(
	ctx context.Context, user domain.User, candidates []domain.Decision, limit int,
) ([]domain.Item, error) {
	unrated := []domain.Item{}
	for some := range slices.Chunk(candidates, limit+defaultQuestions) {
		entries, err := s.History.WithAlerts(ctx, user, some)
		if err != nil {
			return nil, err
		}
		items, err := s.History.Items(ctx, user, entries)
		if err != nil {
			return nil, err
		}
		later, err := s.History.LaterTellings(ctx, user, items)
		if err != nil {
			return nil, err
		}
		// A story is one question, which its first telling asks and a thumb on any telling answers.
		isAnswered := func(item domain.Item) bool {
			return item.Story != "" || isRated(item) || slices.ContainsFunc(later[item.ID], isRated)
		}
		unrated = append(unrated, slices.DeleteFunc(items, isAnswered)...)
		if len(unrated) >= limit {
			return unrated[:limit], nil
		}
	}
	return unrated, nil
}

func isRated(item domain.Item) bool { return item.Rating != domain.Withdrawn }

func (f filterState) progress(budget float64, refitting bool) wire.TeachProgress {
	p := wire.TeachProgress{
		Likes:       int(f.ratings.Up),
		Dislikes:    int(f.ratings.Down),
		Examples:    f.fit.Examples,
		LikesNeeded: filter.LikesNeeded,
		Recent:      len(f.stream),
		WouldHold:   len(f.outlook.With(budget).Under),
		Learning:    refitting || filter.RatingsDue(f.fit, f.ratings),
	}
	switch {
	case p.Recent == 0:
		p.Summary = "There are no alerts to learn from yet."
	case budget == 0:
		p.Summary = "Your miss budget is 0, so nothing is held."
	case filter.WarmingUp(f.model, f.judge):
		p.Summary = f.waitingFor()
	default:
		share := float64(p.WouldHold) / float64(p.Recent)
		p.Summary = fmt.Sprintf("The filter would now hold %d of your latest %s (%s), apart from spot checks.",
			p.WouldHold, text.Plural(p.Recent, "alert"), text.Percent(share, 0))
	}
	return p
}
