package filter

import (
	"math"

	"feedme/shared/domain"
)

// answer is something known only after reading, scaled to about -1 to 1.
type answer struct {
	// correlation is its assumed correlation with the liking. For the questions, the figures are Zhang and Callan's.
	correlation float64
	value       func(r *domain.Rating) float64
}

var answers = [...]answer{
	{correlation: 0.9, value: func(r *domain.Rating) float64 { return float64(r.Thumb) }},
	{correlation: 0.73, value: question(domain.Relevant, 1, 5)},
	{correlation: 0.7, value: question(domain.Novel, 1, 5)},
	{correlation: 0.54, value: question(domain.Readable, 0, 1)},
	{correlation: 0.5, value: question(domain.Authoritative, 0, 1)},
	{correlation: 0.14, value: timeOnPage},
	{correlation: 0.1, value: otherActions},
}

var likesAnswer = question(domain.Likes, 1, 5)

// question returns a function that reads one answer and moves it from its own scale onto -1 to 1.
func question(name string, least, most float64) func(*domain.Rating) float64 {
	return func(r *domain.Rating) float64 {
		value, ok := r.Feedback.Values[name]
		if !ok {
			return absent
		}
		value = min(max(value, least), most)
		return 2*(value-least)/(most-least) - 1
	}
}

// timeOnPage is on a log scale around half a minute, up to an hour.
func timeOnPage(r *domain.Rating) float64 {
	milliseconds, ok := r.Feedback.Values[domain.TimeOnPage]
	if !ok {
		return absent
	}
	seconds := min(max(milliseconds/1000, 1), 3600)
	return math.Log(seconds / 30)
}

// otherActions is the share of the other measured actions that the reader took at all.
func otherActions(r *domain.Rating) float64 {
	var measured, taken float64
	for name, value := range r.Feedback.Values {
		switch name {
		case domain.Likes, domain.Relevant, domain.Novel, domain.Readable, domain.Authoritative, domain.TimeOnPage:
			continue
		}
		measured++
		if value > 0 {
			taken++
		}
	}
	if measured == 0 {
		return absent
	}
	return 2*taken/measured - 1
}

// liking runs from -1 to 1: the thumb, made finer by the answer to "likes".
func liking(r *domain.Rating) float64 {
	if finer := likesAnswer(r); present(finer) {
		return (float64(r.Thumb) + finer) / 2
	}
	return float64(r.Thumb)
}

// likingOutcome is the liking from 0 to 1.
func likingOutcome(r *domain.Rating) float64 { return (liking(r) + 1) / 2 }

// thumbOutcome is 1 for a like and 0 for a dislike.
func thumbOutcome(r *domain.Rating) float64 { return float64(r.Thumb+1) / 2 }

// afterReading returns the liking and the answers.
func afterReading(r *domain.Rating) []float64 {
	values := []float64{liking(r)}
	for _, a := range answers {
		values = append(values, a.value(r))
	}
	return values
}
