package filter

import (
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/bayes"
	"feedme/shared/filter/learn/logistic"
)

// UserWindow is how many of a user's latest ratings FitUser and NewProfile take.
const UserWindow = 400

const (
	teamRatings = 4000
	teamStep    = 128
	// minAnswers is how many answers on readability it takes to learn from them.
	minAnswers = 10
)

// TeamWindow is how many of each member's latest ratings FitTeam takes.
func TeamWindow(members int) int { return max(1, teamRatings/max(2, members)) }

// due reports whether a model built on some ratings is to be rebuilt: at 2, 4, 8 and so on, then at
// every step, and whenever ratings were withdrawn.
func due(built, now, step int64) bool {
	next := (built/step + 1) * step
	if built < step {
		next = max(2, int64(1)<<bits.Len64(uint64(built)))
	}
	return now >= next || now < built
}

// TeamDue reports whether the team's model should be fitted again, given the Totals tally.
func TeamDue(model domain.TeamModel, totals domain.Tally) bool {
	return due(model.Ratings, int64(everyone.counts(totals).Total()), teamStep)
}

// standing returns the ratings that are not withdrawn.
func standing(ratings []domain.Rating) []*domain.Rating {
	kept := make([]*domain.Rating, 0, len(ratings))
	for i := range ratings {
		if ratings[i].Thumb != domain.Withdrawn {
			kept = append(kept, &ratings[i])
		}
	}
	return kept
}

// FitUser brings a user's model up to date, given the user's latest ratings, newest first and with
// the withdrawn ones, and the Totals tally.
func FitUser(previous domain.UserModel, user string, latest []domain.Rating, totals domain.Tally, now time.Time) domain.UserModel {
	ratings := standing(latest)
	model := domain.UserModel{Fitted: now, SVM: previous.SVM, Trend: fitTrend(ratings)}
	own, _ := Counts(totals, user)
	sampled := 0
	for _, r := range ratings {
		if r.Thumb == domain.Up {
			model.Up++
		} else {
			model.Down++
		}
		if r.Sampled {
			sampled++
		}
		if sampledLike(r) {
			model.Likes++
		}
	}
	// Likes from before the window count too, or a user who likes one alert in fifty would never end the warm-up.
	model.Likes += max(0, int(own.Up)-model.Up) * sampled / UserWindow
	model.Thresholds = fitThresholds(ratings)

	rebuild, through := due(previous.SVM.Ratings, own.Up+own.Down, svmStep), previous.SVM.Through
	for i := range latest {
		if r := &latest[i]; r.At.After(previous.SVM.Through) {
			rebuild = rebuild || r.Revised
			if r.At.After(through) {
				through = r.At
			}
		}
	}
	if rebuild {
		model.SVM = fitSVM(user, ratings)
		model.SVM.Ratings, model.SVM.Through = own.Up+own.Down, through
	}
	return model
}

// FitTeam fits the team's model to its members' latest ratings, given the Totals tally.
// Ratings of private alerts are left out.
func FitTeam(latest []domain.Rating, totals domain.Tally, now time.Time) (domain.TeamModel, error) {
	ratings := slices.DeleteFunc(standing(latest), func(r *domain.Rating) bool { return r.Alert.Private })
	prior := fitPrior(ratings)
	model := domain.TeamModel{
		Fitted: now, Ratings: int64(everyone.counts(totals).Total()),
		Alpha: prior.Alpha, Beta: prior.Beta, Readability: fitReadability(ratings),
	}
	if err := fitCombiner(&model, ratings); err != nil {
		return domain.TeamModel{}, fmt.Errorf("fit the combiner: %w", err)
	}
	return model, nil
}

func fitPrior(ratings []*domain.Rating) bayes.Prior {
	occurrences := map[string]int{}
	for _, r := range ratings {
		for _, step := range r.Lesson.Steps {
			occurrences[step.Tally]++
		}
	}
	delete(occurrences, Totals)
	return bayes.Estimate(slices.Collect(maps.Values(occurrences)), len(ratings))
}

func fitReadability(ratings []*domain.Rating) []float64 {
	var inputs [][]float64
	var answers []float64
	for _, r := range ratings {
		if r.Reading == nil || r.Reading.Words == 0 {
			continue
		}
		if answer, ok := r.Feedback.Values[domain.Readable]; ok {
			inputs, answers = append(inputs, surface(*r.Reading)), append(answers, min(max(answer, 0), 1))
		}
	}
	if len(answers) < minAnswers {
		return nil
	}
	return logistic.Fit(inputs, answers, make([]float64, len(inputs[0])), 1)
}

// fade is what is left of a mood after some time.
func fade(elapsed time.Duration) float64 { return math.Exp(-max(0, elapsed.Hours())) }

// fitTrend averages how far the latest ratings fell from what the relevance model predicted.
func fitTrend(ratings []*domain.Rating) domain.Trend {
	var trend domain.Trend
	recent := slices.Clone(ratings[:min(len(ratings), 60)])
	slices.SortStableFunc(recent, func(a, b *domain.Rating) int { return b.At.Compare(a.At) })
	short, long := 1.0, 1.0
	for _, r := range recent {
		if r.Assessment == nil || len(r.Assessment.Evidence) <= formHabit {
			continue
		}
		if trend.At.IsZero() {
			trend.At = r.At
		}
		logOdds := 0.0
		for _, form := range [...]int{formRelevance, formHabit} {
			if value := unpack(r.Assessment, form); !math.IsNaN(value) {
				logOdds += value
			}
		}
		surprise := outcome(r) - logistic.Sigmoid(logOdds)
		trend.Short += float32(surprise * short * fade(trend.At.Sub(r.At)))
		trend.Long += float32(surprise * long / 3)
		short, long = short*0.6, long*0.93
	}
	return trend
}
