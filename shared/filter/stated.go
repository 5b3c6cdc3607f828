package filter

import (
	"math"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/internal/text"
)

// statedEvidence is how an alert fits what a user has said about their taste. Any value may be absent.
type statedEvidence struct {
	// interests is 0 without a stated word or author, 1 for one in the title, and slowly more for several.
	interests float64
	// best is the word or the author that matched best, as the user typed it.
	best string
	// topicLiking and topicFamiliarity run from -1 to 1.
	topicLiking, topicFamiliarity float64
}

// inSummary is what a stated word counts for where it is only in the summary.
const inSummary = 0.6

func (it *Item) matchStated(stated domain.Interests, topics []string) statedEvidence {
	e := statedEvidence{
		interests:        absent,
		topicLiking:      meanView(stated.Topics, topics, func(v domain.TopicView) int { return v.Liking }),
		topicFamiliarity: meanView(stated.Topics, topics, func(v domain.TopicView) int { return v.Familiarity }),
	}
	if len(stated.Words)+len(stated.Authors) == 0 {
		return e
	}
	var sum, strongest float64
	count := func(interest string, strength float64) {
		sum += strength
		if strength > strongest {
			e.best = interest
			strongest = strength
		}
	}
	for _, words := range stated.Words {
		phrase := feature.ParsePhrase(words)
		switch {
		case phrase.In(it.features.TitleTerms):
			count(words, 1)
		case phrase.In(it.features.SummaryTerms):
			count(words, inSummary)
		}
	}
	for _, author := range stated.Authors {
		if it.isBy(author) {
			count(author, 1)
		}
	}
	e.interests = math.Log2(1 + sum)
	return e
}

func (it *Item) isBy(name string) bool {
	name = text.Fold(text.Line(name))
	return slices.ContainsFunc(it.alert.Authors, func(author string) bool { return text.Fold(author) == name })
}

// meanView averages one answer over the topics that have it, and moves it from 1 to 7 onto -1 to 1.
func meanView(views map[string]domain.TopicView, topics []string, answer func(domain.TopicView) int) float64 {
	var sum, answered float64
	for _, topic := range topics {
		if stated := answer(views[strings.ToLower(topic)]); stated > 0 {
			sum += float64(stated-4) / 3
			answered++
		}
	}
	if answered == 0 {
		return absent
	}
	return sum / answered
}

// statedForms are those that a statedEvidence gives.
var statedForms = []int{formInterests, formTopicLiking, formTopicFamiliarity}

func (s statedEvidence) addTo(e *evidence) {
	e[formInterests] = s.interests
	e[formTopicLiking] = s.topicLiking
	e[formTopicFamiliarity] = s.topicFamiliarity
}

// logOdds is what the statements are presumed to add, before any rating has tested them.
func (s statedEvidence) logOdds() float64 {
	var e evidence
	s.addTo(&e)
	sum := 0.0
	for _, i := range statedForms {
		if present(e[i]) {
			sum += forms[i].weight * e[i]
		}
	}
	return sum
}
