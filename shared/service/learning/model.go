package learning

import (
	"context"
	"fmt"
	"math"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/tally"
	"feedme/shared/internal/text"
	"feedme/shared/pipeline/classify"
	"feedme/shared/service/internal/listing"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// reportDays is how far back a report counts decisions.
const reportDays = 30

// filterState is a user's filter as it is now.
type filterState struct {
	judge domain.Judge
	model domain.UserModel
	fit   domain.Fit
	// ratings is how many the user has now, which may be more than the fit had.
	ratings domain.Count
	// stream has the user's latest scored decisions, and outlook what the model now makes of them.
	stream  []domain.Decision
	outlook filter.Outlook
}

func (s *Service) filterState(ctx context.Context, user domain.User) (filterState, error) {
	team, err := s.Store.Team(ctx, user.Team)
	if err != nil {
		return filterState{}, err
	}
	learning, err := s.Store.Learning(ctx, user.Team, tally.Totals, table.Strong)
	if err != nil {
		return filterState{}, err
	}
	models, err := s.Store.UserModels(ctx, user.Team, user.ID)
	if err != nil {
		return filterState{}, err
	}
	stream, err := s.Train.Stream(ctx, user)
	if err != nil {
		return filterState{}, err
	}
	return filterState{
		judge:   team.Judge,
		model:   models[user.ID],
		fit:     learning.Fits.Users[user.ID],
		ratings: tally.OwnCount(learning.Totals, user.ID),
		stream:  stream.Decisions,
		outlook: filter.NewOutlook(models[user.ID], team.Judge, stream.Decisions),
	}, nil
}

func (f filterState) warmUp() wire.WarmUp {
	return wire.WarmUp{
		Likes:          min(int(f.ratings.Up), filter.LikesNeeded),
		Needed:         filter.LikesNeeded,
		Examples:       min(f.fit.Examples, filter.ExamplesNeeded),
		ExamplesNeeded: filter.ExamplesNeeded,
		Done:           !filter.WarmingUp(f.model, f.judge),
	}
}

// waitingFor says why a filter that is warming up holds nothing.
func (f filterState) waitingFor() string {
	if f.model.Relearning {
		return filter.RelearningNote
	}
	if progress := f.warmUp(); !f.model.Ranks && progress.NeedsTeaching() {
		examples := text.Plural(progress.ExamplesNeeded, "example")
		if progress.Examples > 0 {
			examples = text.Plural(progress.ExamplesNeeded-progress.Examples, "more example")
		}
		return fmt.Sprintf("Nothing is held until you like %s, or give %s.",
			text.Plural(progress.Needed-progress.Likes, "more alert"), examples)
	}
	if !f.model.Ranks {
		return "The filter is working out what it would hold."
	}
	return "Nothing is held until the filter has seen more of your alerts."
}

// profile is what a user's latest ratings were about.
type profile struct {
	latest   []domain.Rating
	features *filter.Profile
	tallies  domain.Tallies
}

func (s *Service) profile(ctx context.Context, user domain.User) (profile, error) {
	latest, err := s.Store.LatestRatings(ctx, user.Team, user.ID, filter.UserWindow)
	if err != nil {
		return profile{}, fmt.Errorf("reading the latest ratings of user %s: %w", user.ID, err)
	}
	features := filter.NewProfile(user.ID, latest)
	tallies, err := s.Store.Tallies(ctx, user.Team, table.Eventual, features.TallyNames())
	if err != nil {
		return profile{}, fmt.Errorf("reading the tallies of what user %s has rated: %w", user.ID, err)
	}
	return profile{latest: latest, features: features, tallies: tallies}, nil
}

// Model reports on a user's filter. It never says who rated what.
func (s *Service) Model(ctx context.Context, user domain.User) (wire.Model, error) {
	state, err := s.filterState(ctx, user)
	if err != nil {
		return wire.Model{}, err
	}
	return s.model(ctx, user, state)
}

// ModelAndPreview is Model and Preview for a page that shows both. It reads the user's latest decisions only once.
func (s *Service) ModelAndPreview(ctx context.Context, user domain.User) (wire.Model, wire.Preview, error) {
	state, err := s.filterState(ctx, user)
	if err != nil {
		return wire.Model{}, wire.Preview{}, err
	}
	model, err := s.model(ctx, user, state)
	if err != nil {
		return wire.Model{}, wire.Preview{}, err
	}
	preview, err := s.preview(ctx, user, state)
	return model, preview, err
}

func (s *Service) model(ctx context.Context, user domain.User, state filterState) (wire.Model, error) {
	profile, err := s.profile(ctx, user)
	if err != nil {
		return wire.Model{}, err
	}
	forecast := state.outlook.With(user.Settings.MissBudget)
	checkIns, err := s.checkInSample(ctx, user)
	if err != nil {
		return wire.Model{}, err
	}
	misses := filter.MeasureMisses(profile.latest, state.stream, checkIns)
	inFavour, against := profile.features.Influences(profile.tallies)
	model := wire.Model{
		Judge:        state.judge,
		MissBudget:   user.Settings.MissBudget,
		Meaning:      string(s.Meaning.State()),
		Ratings:      wire.Count(state.ratings),
		Examples:     state.fit.Examples,
		Threshold:    forecast.Threshold,
		WarmUp:       state.warmUp(),
		Misses:       (*wire.Misses)(misses.Measured()),
		SpotChecks:   wire.Count(misses.SpotChecks),
		CheckIns:     wire.Count(misses.CheckIns),
		HeldAndLiked: misses.HeldAndLiked,
		For:          listing.Map(inFavour, influenceView),
		Against:      listing.Map(against, influenceView),
		Summary:      missesSummary(misses),
	}
	if model.WarmUp.Done {
		model.ExpectedMisses = &forecast.Missed
	} else {
		model.WarmUp.Summary = state.waitingFor()
	}
	model.Volume, model.Days, err = s.volumes(ctx, user)
	return model, err
}

func missesSummary(misses filter.Misses) string {
	rated := misses.Answers()
	switch m := misses.Estimate; {
	case misses.Measured() != nil:
		return fmt.Sprintf("The filter held about %.0f%% of the alerts that you would have liked "+
			"(between %.0f%% and %.0f%%), going by your answers on %d spot checks and check-in alerts.",
			math.Ceil(100*m.Rate), math.Floor(100*m.Low), math.Ceil(100*m.High), rated)
	case m != nil:
		return fmt.Sprintf("The filter held between %.0f%% and %.0f%% of the alerts that you would have liked. "+
			"Your answers on %d spot checks and check-in alerts are too few to say more. "+
			"“None of these” is an answer too.",
			math.Floor(100*m.Low), math.Ceil(100*m.High), rated)
	case rated >= filter.SpotChecksNeeded:
		return "Not measured, since the filter has decided no recent alert."
	default:
		return fmt.Sprintf("Not measured yet, so it may be more than your budget. "+
			"A first range takes your answers on %d spot checks or check-in alerts, and you have given %d.",
			filter.SpotChecksNeeded, rated)
	}
}

func influenceView(i filter.Influence) wire.Influence {
	return wire.Influence{
		Kind:   string(i.Kind),
		Value:  i.Value,
		Label:  i.Label,
		Up:     i.Count.Up,
		Down:   i.Count.Down,
		Weight: i.Weight,
	}
}

// volumes counts a user's decisions over the report's days, in all and day by day.
func (s *Service) volumes(ctx context.Context, user domain.User) (all wire.Volume, days []wire.Day, err error) {
	first := s.Now().AddDate(0, 0, 1-reportDays)
	counts, err := s.Store.Days(ctx, user, first)
	if err != nil {
		return wire.Volume{}, nil, fmt.Errorf("reading the daily counts of user %s: %w", user.ID, err)
	}
	for i := range reportDays {
		day := wire.Day{Date: first.AddDate(0, 0, i).Format(time.DateOnly)}
		addVolume(&day.Volume, counts[day.Date])
		addVolume(&all, counts[day.Date])
		days = append(days, day)
	}
	return all, days, nil
}

func addVolume(v *wire.Volume, counts map[string]int64) {
	v.Delivered += counts[string(domain.Deliver)] + counts[classify.KindShadow]
	v.Held += counts[string(domain.Hold)]
	v.Duplicates += counts[string(domain.Duplicate)]
	v.Shadow += counts[classify.KindShadow]
}

// Counts returns the ratings of a feature such as "author:ada", or with none the totals.
func (s *Service) Counts(ctx context.Context, user domain.User, feature string) (wire.Counts, error) {
	name := filter.TallyName(feature)
	tallies, err := s.Store.Tallies(ctx, user.Team, table.Strong, []string{name})
	if err != nil {
		return wire.Counts{}, fmt.Errorf("reading a feature's tally: %w", err)
	}
	return wire.Counts{
		User: wire.Count(tally.OwnCount(tallies[name], user.ID)),
		Team: wire.Count(tally.TeamCount(tallies[name])),
	}, nil
}
