package checkin

import (
	"maps"
	"slices"

	"feedme/shared/domain"
)

// gaps has the days from one check-in to the next, by how many in a row were ignored. A weekend away changes nothing.
var gaps = [...]int{1, 1, 1, 2, 4, 7, 14}

// Remembered is how many of the latest check-ins Gap looks at.
const Remembered = len(gaps) - 1

// Gap returns how many days after a destination's last check-in the next may come. It takes the latest check-ins,
// newest first, and the ratings of their alerts. One answer, however late, ends the run of those before it.
func Gap(latest []domain.CheckIn, ratings map[string]domain.Rating) int {
	ignored := slices.IndexFunc(latest, func(c domain.CheckIn) bool { return isAnswered(c, ratings) })
	if ignored < 0 {
		ignored = len(latest)
	}
	return gaps[min(ignored, Remembered)]
}

// HasThumb reports whether somebody gave a rating, and did not only open its alert.
func HasThumb(r domain.Rating) bool { return r.Thumb != domain.Withdrawn && !r.Implicit }

func isAnswered(c domain.CheckIn, ratings map[string]domain.Rating) bool {
	return slices.ContainsFunc(c.Shown(), func(alert string) bool { return HasThumb(ratings[alert]) })
}

// Alerts lists all that some check-ins drew, once each.
func Alerts(checkIns []domain.CheckIn) []string {
	var alerts []string
	for _, c := range checkIns {
		for _, draw := range c.Draws {
			alerts = append(alerts, draw.Alert)
		}
	}
	slices.Sort(alerts)
	return slices.Compact(alerts)
}

// Sample is what a user's check-ins show of their held alerts.
type Sample struct {
	Answers []Answer
	// Answered is the share of the drawn alerts, by weight, that were in a check-in which got an answer.
	Answered float64
}

// Answer is what the user made of one drawn alert.
type Answer struct {
	// Weight is how many held alerts it stands for, scaled so that the mean of a Sample is 1.
	Weight float64
	Liked  bool
}

// SampleOf takes a user's check-ins at all destinations, and the ratings of their alerts.
//
// A check-in counts whole or not at all. Whoever gives one of its alerts a thumb has read them all, so those that
// they passed over count as not liked. Counting thumbs alone would find nothing but likes for a person who never
// presses thumbs down.
func SampleOf(checkIns []domain.CheckIn, ratings map[string]domain.Rating) Sample {
	// Destinations share each alert's random number, so its chance of being drawn for any is the best of its chances.
	chances := map[string]float64{}
	answered := map[string]bool{}
	for _, c := range checkIns {
		gotAnswer := isAnswered(c, ratings)
		for _, draw := range c.Draws {
			chances[draw.Alert] = max(chances[draw.Alert], float64(draw.Chance))
			answered[draw.Alert] = answered[draw.Alert] || gotAnswer
		}
	}

	var sample Sample
	var drawnWeight, answeredWeight float64
	for _, alert := range slices.Sorted(maps.Keys(chances)) {
		weight := 1 / chances[alert]
		drawnWeight += weight
		if answered[alert] {
			answeredWeight += weight
			sample.Answers = append(sample.Answers, Answer{Weight: weight, Liked: ratings[alert].Thumb == domain.Up})
		}
	}
	if len(sample.Answers) == 0 {
		return sample
	}
	for i := range sample.Answers {
		sample.Answers[i].Weight *= float64(len(sample.Answers)) / answeredWeight
	}
	sample.Answered = answeredWeight / drawnWeight
	return sample
}
