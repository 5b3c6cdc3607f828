package filter

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
)

const (
	// teamStep is the most ratings between fits of a team's model.
	teamStep = 128

	// A user's model is fitted after every rating until they have manyRatings. From then on one rating changes
	// little, and counts at once through the tallies, so a fit waits for userStep of them.
	manyRatings = 200
	userStep    = 20
	// maxModelAge keeps the threshold in step with the alerts of a user who has stopped rating.
	maxModelAge = 24 * time.Hour
)

// TeamDue reports whether the team's model should be fitted again: when its ratings have grown by a quarter or by
// teamStep, and whenever ratings were withdrawn.
func TeamDue(model domain.TeamModel, totals domain.Tally) bool {
	added := tally.TeamCount(totals).Total() - model.Ratings
	return added < 0 || added >= min(max(model.Ratings/4, 2), teamStep)
}

// Freshness compares what a user's model was fitted on with what there is now.
type Freshness struct {
	Fit domain.Fit
	// Ratings and Interests are the user's present ones.
	Ratings   domain.Count
	Interests domain.Interests
	Team      domain.TeamModel
	// CanEncode is set if the sentence model is ready.
	CanEncode bool
	Now       time.Time
}

// Taught reports whether the user has rated, imported or stated anything that similarity can use.
func (f Freshness) Taught() bool {
	return f.Ratings.Total() > 0 || f.Fit.Examples > 0 || len(f.Interests.Words) > 0
}

// WantsModel reports whether a fit would have anything to learn from: what the user has taught, or teammates' ratings.
func (f Freshness) WantsModel() bool { return f.Taught() || f.Team.PredictsNewcomers }

// Due reports whether the model should be fitted again, however many alerts have arrived.
func (f Freshness) Due() bool {
	canAddVectors := f.Fit.LacksVectors && f.CanEncode
	old := f.Now.Sub(f.Fit.At) > maxModelAge
	return RatingsDue(f.Fit, f.Ratings) || f.Fit.OfAnotherEncoder() || f.WantsModel() && (canAddVectors || old)
}

// RatingsDue reports whether a user's ratings have changed enough since a fit to call for another.
func RatingsDue(fit domain.Fit, ratings domain.Count) bool {
	if ratings.Up < fit.Ratings.Up || ratings.Down < fit.Ratings.Down {
		return true // a rating was flipped or withdrawn
	}
	added := ratings.Total() - fit.Ratings.Total()
	if fit.Ratings.Total() >= manyRatings {
		return added >= userStep
	}
	return added > 0
}

// Overlooks reports whether the model was fitted on an earlier thumb that a rating has since flipped or withdrawn.
func (f Freshness) Overlooks(r domain.Rating) bool { return r.Revised && r.At.After(f.Fit.Through) }

// AwaitsAlerts reports whether the model was fitted on fewer alerts than it should have.
func (f Freshness) AwaitsAlerts() bool { return f.WantsModel() && !f.Fit.StreamFull }

// A model is fitted again once its stream is drawn from a fifth more alerts, and at least minGrowth more.
const (
	growthDivisor = 5
	minGrowth     = 5
)

// Outgrown reports whether the model should be fitted again for the alerts that have come since its fit.
func (f Freshness) Outgrown(stream Stream) bool {
	justFilled := stream.Full && !f.Fit.StreamFull
	grown := stream.DrawnFrom >= f.Fit.Stream+max(minGrowth, f.Fit.Stream/growthDivisor)
	return f.WantsModel() && (justFilled || grown)
}

// MayBeOutgrownBy reports whether a batch of backlog should make the train step read the stream and ask Outgrown.
// That read is slow, and an import brings hundreds of batches. So the answer is drawn by chance, from the id of the
// batch's first alert, and is yes about four times while the stream grows by a fifth.
func (f Freshness) MayBeOutgrownBy(backlog int, firstAlert string) bool {
	const looksPerGrowth = 4
	chance := float64(backlog*growthDivisor*looksPerGrowth) / float64(max(f.Fit.Stream, 1))
	return f.WantsModel() && draw("", "", firstAlert) < chance
}
