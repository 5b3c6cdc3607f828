package filter

import (
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
)

// UserWindow is how many of a user's latest ratings FitUser and NewProfile take.
const UserWindow = 400

// UserData is what a user's model is fitted on.
type UserData struct {
	// Reader has the model that is to be replaced.
	Reader Reader
	// Team has the Tallies that TallyNames lists, and needs no Features.
	Team Team
	// Count is how many ratings the user has in all. Read it first, so that Ratings has all that it counts.
	Count domain.Count
	// Ratings are the user's latest, newest first, with the withdrawn ones.
	Ratings []domain.Rating
	Stream  Stream
	// Items has the alert of every rating and of every decision of the stream, by id.
	Items map[string]*Item
	// Topics are those of the user's subscriptions, by source.
	Topics map[string][]string

	// Examples are those that SampleExamples chose among the ExampleCount that the user has.
	Examples     []*Item
	ExampleCount int
	// Statements are the user's stated words, as the function Statements gives them.
	Statements []*Item

	// SharedTastes are what the members of the team teach each other. The user's own is passed over.
	SharedTastes []domain.SharedTaste

	// Questions is how many alerts to choose for the user to rate next.
	Questions int
}

// Fitted is the result of fitting a user's model.
type Fitted struct {
	Model domain.UserModel
	// Fit says what the model was fitted on.
	Fit domain.Fit
	// Shared is what the user teaches their teammates. It is nil if that is nothing.
	Shared *domain.SharedTaste
}

// FitUser fits a user's model.
func FitUser(d *UserData, now time.Time) (Fitted, error) {
	fitted := Fitted{
		Model: domain.UserModel{
			Ranks: d.Count.Up >= LikesNeeded || d.ExampleCount >= ExamplesNeeded || d.Team.Model.PredictsNewcomers,
			SVM:   updateSVM(d.Reader.Model.SVM, d.Reader.ID, d.Ratings, d.Count.Total()),
		},
		Fit: domain.Fit{
			At:         now,
			Ratings:    d.Count,
			Through:    lastRated(d.Ratings),
			Examples:   d.ExampleCount,
			Stream:     d.Stream.DrawnFrom,
			StreamFull: d.Stream.Full,
			Trend:      FitTrend(d.Ratings),
		},
	}
	for _, example := range d.Examples {
		fitted.Model.Examples = append(fitted.Model.Examples, example.alert.ID)
	}
	similarity, err := d.fitTaste(&fitted)
	if err != nil {
		return Fitted{}, fmt.Errorf("fitting similarity: %w", err)
	}
	if fitted.Shared != nil {
		fitted.Shared.User = d.Reader.ID
	}
	if err := d.fitThresholds(&fitted.Model, similarity); err != nil {
		return Fitted{}, fmt.Errorf("setting the thresholds: %w", err)
	}
	return fitted, nil
}

func (d *UserData) stated(item *Item) statedEvidence {
	return item.matchStated(d.Reader.Settings.Interests, d.Topics[item.alert.Source])
}

// fitThresholds gives the model its TasteShare, scores the stream again, and sets the thresholds on that.
func (d *UserData) fitThresholds(model *domain.UserModel, similarity similarities) error {
	c := newCombiner(d.Team.Model)
	ratings := withoutWithdrawn(d.Ratings)
	var err error
	model.TasteShare, err = fitTasteShare(ratings, similarity, c)
	if err != nil {
		return err
	}
	probabilities, err := d.rescore(c, similarity, model.TasteShare)
	if err != nil {
		return err
	}

	var forecasts [len(domain.Judges)][]forecast
	model.Rescored = make(map[string]float32, len(d.Stream.Decisions))
	model.BudgetShares = map[string]float32{}
	for i, decision := range d.Stream.Decisions {
		p := probabilities[i]
		model.Rescored[decision.Alert] = float32(p)
		share := 1.0
		if p < maxThreshold { // the rest pass on any budget, and are spared the comparisons
			share = BudgetShare(*model, d.Items[decision.Alert], decision.Assessment)
		}
		if share < 1 {
			model.BudgetShares[decision.Alert] = float32(share)
		}
		alert := forecast{score: p, probability: p, neverHeld: share == 0}
		forecasts[combinedJudge] = append(forecasts[combinedJudge], alert)
		// The papers' models are not calibrated, so they only order the alerts. Their first scores say nothing of
		// their later ones.
		if !decision.Assessment.Ranked {
			continue
		}
		for judge, score := range decision.Assessment.Scores[:combinedJudge] {
			alert.score = float64(score)
			forecasts[judge] = append(forecasts[judge], alert)
		}
	}
	if !model.Ranks {
		return nil
	}
	trust := modelTrust(*model) * spotCheckTrust(ratings)
	for judge := range forecasts {
		model.Thresholds[judge] = fitThresholds(forecasts[judge], trust)
	}
	return nil
}

// OwnCount returns how many ratings a user has given.
func (t Team) OwnCount(user string) domain.Count { return tally.OwnCount(t.totals(), user) }
