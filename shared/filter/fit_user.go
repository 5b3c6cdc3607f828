package filter

import (
	"fmt"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/tally"
	"feedme/shared/filter/taste"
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

	// Questions is how many alerts to choose for the user to rate next.
	Questions int
}

// FitUser fits a user's model, and says what it was fitted on.
func FitUser(d *UserData, now time.Time) (domain.UserModel, domain.Fit, error) {
	model := domain.UserModel{
		Ranks: d.Count.Up >= LikesNeeded || d.ExampleCount >= ExamplesNeeded || d.Team.Model.PredictsNewcomers,
		SVM:   updateSVM(d.Reader.Model.SVM, d.Reader.ID, d.Ratings, d.Count.Total()),
	}
	for _, example := range d.Examples {
		model.Examples = append(model.Examples, example.alert.ID)
	}
	similarity, err := d.fitTaste(&model)
	if err != nil {
		return domain.UserModel{}, domain.Fit{}, fmt.Errorf("fitting similarity: %w", err)
	}
	if err := d.fitThresholds(&model, similarity); err != nil {
		return domain.UserModel{}, domain.Fit{}, fmt.Errorf("setting the thresholds: %w", err)
	}
	fit := domain.Fit{
		At:         now,
		Ratings:    d.Count,
		Through:    lastRated(d.Ratings),
		Examples:   d.ExampleCount,
		Stream:     d.Stream.DrawnFrom,
		StreamFull: d.Stream.Full,
		Trend:      FitTrend(d.Ratings),
	}
	return model, fit, nil
}

// similarities has the log odds that similarity gives some alerts, by id.
type similarities map[string]float64

func (s similarities) of(alert string) float64 {
	if logOdds, ok := s[alert]; ok {
		return logOdds
	}
	return absent
}

// fitTaste gives the model its Taste and its Questions.
func (d *UserData) fitTaste(model *domain.UserModel) (similarities, error) {
	entries, alerts := d.tasteEntries()
	if len(entries) == 0 || d.Reader.Without == forms[formSimilarity].name {
		return nil, nil
	}
	result, err := taste.Fit(entries)
	if err != nil {
		return nil, err
	}
	for _, i := range result.Questions(d.Questions) {
		model.Questions = append(model.Questions, alerts[i])
	}
	model.Taste = result.Taste
	if model.Taste == nil {
		return nil, nil
	}
	logOdds := make(similarities, len(alerts))
	for i, alert := range alerts {
		logOdds[alert] = result.LogOdds[i]
	}
	return logOdds, nil
}

// tasteEntries lists all that has text: first the alerts, whose ids it returns too, then examples and statements.
func (d *UserData) tasteEntries() (entries []taste.Entry, alerts []string) {
	places := map[string]int{}
	entryOf := func(alert string) *taste.Entry {
		item := d.Items[alert]
		if !item.document().HasText() {
			return &taste.Entry{}
		}
		if _, listed := places[alert]; !listed {
			places[alert] = len(entries)
			alerts = append(alerts, alert)
			entries = append(entries, taste.Entry{Document: item.document(), Stated: d.stated(item).logOdds()})
		}
		return &entries[places[alert]]
	}
	for _, r := range withoutWithdrawn(d.Ratings) {
		entry := entryOf(r.Alert.ID)
		entry.Origin = originOf(r)
		entry.Liking = liking(r)
		if !r.Alert.Private { // a reason may be read by others
			entry.Title = r.Alert.Title
		}
	}
	for _, decision := range d.Stream.Decisions {
		entryOf(decision.Alert).InStream = true
	}
	entries = appendLikes(entries, d.Examples, domain.Imported)
	entries = appendLikes(entries, d.Statements, domain.Stated)
	return entries, alerts
}

func appendLikes(entries []taste.Entry, items []*Item, origin domain.Origin) []taste.Entry {
	for _, item := range items {
		if item.document().HasText() {
			entries = append(entries, taste.Entry{Document: item.document(), Title: item.alert.Title, Origin: origin})
		}
	}
	return entries
}

func originOf(r *domain.Rating) domain.Origin {
	switch {
	case r.Thumb == domain.Down:
		return domain.Disliked
	case r.Implicit:
		return domain.Opened
	default:
		return domain.Liked
	}
}

func (d *UserData) stated(item *Item) statedEvidence {
	return item.matchStated(d.Reader.Settings.Interests, d.Topics[item.alert.Source])
}

// fitThresholds gives the model its TasteShare, scores the stream again, and sets the thresholds on that.
func (d *UserData) fitThresholds(model *domain.UserModel, similarity similarities) error {
	c := newCombiner(d.Team.Model)
	ratings := withoutWithdrawn(d.Ratings)
	leftOut := func(r *domain.Rating) float64 { return similarity.of(r.Alert.ID) }
	prior := logistic.Prior{Mean: teamTasteShare(d.Team.Model), Spread: userShareSpread}
	var err error
	model.TasteShare, err = fitTasteShare(ratings, leftOut, c, prior)
	if err != nil {
		return err
	}
	others, err := d.rescoreOthers(c)
	if err != nil {
		return err
	}

	var forecasts [len(domain.Judges)][]forecast
	model.Rescored = make(map[string]float32, len(d.Stream.Decisions))
	for i, decision := range d.Stream.Decisions {
		p := logistic.Sigmoid(blend(similarity.of(decision.Alert), others[i], model.TasteShare))
		model.Rescored[decision.Alert] = float32(p)
		forecasts[combinedJudge] = append(forecasts[combinedJudge], forecast{score: p, probability: p})
		// The papers' models are not calibrated, so they only order the alerts. Their first scores say nothing of
		// their later ones.
		if !decision.Assessment.Ranked {
			continue
		}
		for judge, score := range decision.Assessment.Scores[:combinedJudge] {
			forecasts[judge] = append(forecasts[judge], forecast{score: float64(score), probability: p})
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
