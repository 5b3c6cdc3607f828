package filter

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/taste"
	"feedme/shared/internal/text"
)

// reasonWriter puts one decision into words.
type reasonWriter struct {
	item       *Item
	reader     Reader
	assessment *domain.Assessment
	findings   *findings
	parts      breakdown
	// side is 1 for an alert that passes, and -1 for one under the threshold.
	side float64
	// doubt is set if it passes only because less of the budget applies to it.
	doubt doubt
}

// RelearningNote says why a model that was fitted with another sentence model holds nothing.
const RelearningNote = "After an upgrade, nothing is held until the filter has read your ratings and examples again."

// minOpposing is the log odds from which a factor that lost is worth a mention.
const minOpposing = 0.2

// write leads with the strongest factor on the verdict's side, after a word on any special circumstance.
func (w reasonWriter) write(by domain.Decider) string {
	lead := w.leadingForm()
	factors := w.assessment.Features
	switch {
	case lead != "":
	case len(factors) == 0:
		factors = w.assessment.Forms
	case !w.hasSide(factors):
		factors = slices.Concat(w.formOnSide(), factors)
	}
	lead = joinSentences(lead, listFactors(factors, w.side))
	if lead == "" && w.side < 0 {
		lead = "Nothing speaks for it strongly enough."
	}

	isSlight := func(f domain.Factor) bool { return math.Abs(float64(f.Weight)) < minOpposing }
	opposing := listFactors(slices.DeleteFunc(slices.Clone(factors), isSlight), -w.side)

	caveat := ""
	switch {
	case w.findings.opinion.WordsOnly:
		caveat = "Judged by its words alone, with doubt in its favour."
	case w.doubt == nearALike:
		caveat = "It is not held, since it may be related to something that you liked."
	case w.doubt == unfamiliar:
		caveat = "The threshold is lower than usual, since you have rated little like it."
	}
	if lead == "" { // it passed with nothing in its favour, so the score is the reason
		return joinSentences(circumstance(by), w.score(by), opposing, caveat)
	}
	return joinSentences(circumstance(by), lead, opposing, w.score(by), caveat)
}

func joinSentences(sentences ...string) string {
	isEmpty := func(sentence string) bool { return sentence == "" }
	return strings.Join(slices.DeleteFunc(sentences, isEmpty), " ")
}

func circumstance(by domain.Decider) string {
	switch by {
	case domain.BySpotCheck:
		return "Sent as a spot check, to measure what you miss."
	case domain.ByShadow:
		return "Would have been held."
	case domain.BySecondLook:
		return "Scored again after a teammate took an interest in it."
	default:
		return ""
	}
}

// leadingForm words the strongest form on the verdict's side. It is empty where the features say it better.
func (w reasonWriter) leadingForm() string {
	leader := 0
	for form, part := range w.parts.byForm {
		if part*w.side > w.parts.byForm[leader]*w.side {
			leader = form
		}
	}
	matchedInterest := w.side > 0 && w.findings.stated.best != ""
	switch {
	case w.parts.byForm[leader]*w.side < minFactor:
		return ""
	case leader == formInterests && matchedInterest:
		return w.interest()
	case leader == formSimilarity && matchedInterest:
		return w.interest() // stated words are examples too, so the similarity is largely theirs
	case leader == formSimilarity:
		return w.similarity()
	case leader == formPeers && w.side > 0:
		return "Teammates' reactions speak for it."
	case leader == formTopicLiking && w.side > 0:
		return "On a topic that you said you like."
	case leader == formTopicLiking:
		return "On a topic that you said you care little for."
	default:
		return ""
	}
}

func (w reasonWriter) interest() string {
	return "Matches your interest “" + feature.Clip(w.findings.stated.best, 60) + "”."
}

// similarity names something that the user judged the same way, if any is alike, and else says how the subject compares.
func (w reasonWriter) similarity() string {
	alike := taste.Alike(w.reader.Model.Taste, w.item.document(), w.side > 0)
	switch {
	case alike != nil:
		return "Like “" + alike.Title + "”, " + originPhrases[alike.Origin] + "."
	case w.side < 0:
		return "Further from what you have shown an interest in than most of your alerts."
	default:
		return "Nearer to what you have shown an interest in than most of your alerts."
	}
}

var originPhrases = map[domain.Origin]string{
	domain.Disliked: "which you disliked",
	domain.Liked:    "which you liked",
	domain.Opened:   "which you opened",
	domain.Imported: "one of your examples",
	domain.Stated:   "one of your interests",
}

// hasSide reports whether a list made by strongest has a factor on the verdict's side.
func (w reasonWriter) hasSide(factors []domain.Factor) bool {
	return len(factors) > 0 && float64(factors[0].Weight)*w.side > 0
}

// formOnSide returns the strongest form on the verdict's side, or nothing.
func (w reasonWriter) formOnSide() []domain.Factor {
	if !w.hasSide(w.assessment.Forms) {
		return nil
	}
	return w.assessment.Forms[:1]
}

// listFactors names the factors on one side.
func listFactors(factors []domain.Factor, side float64) string {
	var names []string
	for _, f := range factors {
		if float64(f.Weight)*side > 0 {
			names = append(names, f.Name)
		}
	}
	switch {
	case len(names) == 0:
		return ""
	case side > 0:
		return "For: " + strings.Join(names, ", ") + "."
	default:
		return "Against: " + strings.Join(names, ", ") + "."
	}
}

func (w reasonWriter) score(by domain.Decider) string {
	a := w.assessment
	score, threshold := percents(float64(a.Score), float64(a.Threshold))
	likes := int(w.findings.ownRatings.Up)
	switch {
	case w.reader.Model.Relearning:
		return "Score " + score + ". " + RelearningNote
	case by == domain.ByWarmUp && !w.reader.Model.Ranks && likes < LikesNeeded:
		progress := fmt.Sprintf("%d of %d likes", likes, LikesNeeded)
		if examples := len(w.reader.Model.Examples); examples > 0 {
			progress += fmt.Sprintf(", or %d of %d examples", examples, ExamplesNeeded)
		}
		return fmt.Sprintf("Score %s. Still learning (%s), so nothing is held.", score, progress)
	case by == domain.ByWarmUp:
		return "Score " + score + ". Still learning what your alerts are like, so nothing is held."
	case a.Threshold == 0 && w.doubt != noDoubt: // others are held, and the next sentence says why this is not
		return "Score " + score + "."
	case a.Threshold == 0:
		return "Score " + score + "; nothing is held."
	case underThreshold(a):
		return "Score " + score + " is under your threshold of " + threshold + "."
	default:
		return "Score " + score + " meets your threshold of " + threshold + "."
	}
}

// percents writes a score and a threshold with enough decimals to tell them apart, and from zero, up to two.
func percents(score, threshold float64) (string, string) {
	const maxDecimals = 2
	decimals := 0
	for ; decimals < maxDecimals; decimals++ {
		shown := text.RoundPercent(threshold, decimals)
		looksLikeZero := threshold != 0 && shown == 0
		if shown != text.RoundPercent(score, decimals) && !looksLikeZero {
			break
		}
	}
	return text.Chance(score, decimals), text.Percent(threshold, decimals)
}
