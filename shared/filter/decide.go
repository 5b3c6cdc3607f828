package filter

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/tally"
)

// SpotChecks is the share of the alerts under the threshold that are delivered anyway. Without them nothing that is
// held would ever be rated, and misses would go unseen.
const SpotChecks = 0.1

// Outcome is the model's decision.
type Outcome struct {
	Assessment domain.Assessment
	// Verdict is Deliver or Hold.
	Verdict domain.Verdict
	Reason  domain.Reason
	// LogOdds has every judge's score at full precision, in the order of domain.Judges.
	LogOdds [4]float64
}

// HasNothingToGoOn reports whether every alert would get the same score, given the totals. Unweighed then gives
// the outcome, and the alert need not even be parsed.
func (r Reader) HasNothingToGoOn(totals domain.Tally) bool {
	stated := r.Settings.Interests
	return r.Model.Taste == nil && !r.Model.Relearning &&
		len(stated.Words)+len(stated.Authors)+len(stated.Topics) == 0 &&
		tally.TeamCount(totals).Total()+tally.OwnCount(totals, r.ID).Total() == 0
}

// Unweighed is the outcome for a reader who has nothing to go on.
func Unweighed() Outcome {
	return Outcome{
		Assessment: domain.Assessment{Score: 0.5, Chance: 1, Scores: [4]float32{0.5, 0.5, 0.5, 0.5}},
		Verdict:    domain.Deliver,
		Reason:     domain.Reason{By: domain.ByWarmUp, Text: "Nothing is held until you have rated a few alerts."},
	}
}

// Decide scores the alert for a reader and gives the verdict. A repeat gives the same result.
func (s *Scorer) Decide(reading domain.Reading, r Reader, now time.Time) (Outcome, error) {
	scored, err := s.score(reading, r, now)
	if err != nil {
		return Outcome{}, err
	}
	out := Outcome{Assessment: scored.assessment, Verdict: domain.Deliver, LogOdds: scored.logOdds}
	by := domain.ByModel
	switch {
	case r.Settings.MissBudget > 0 && WarmingUp(r.Model, s.team.Judge):
		by = domain.ByWarmUp
	case !scored.isUnderThreshold():
	case r.Shadow:
		by = domain.ByShadow
	case draw(r.Seed, r.ID, s.item.alert.ID) < SpotChecks:
		by = domain.BySpotCheck
		out.Assessment.Chance = SpotChecks
	default:
		out.Verdict = domain.Hold
		out.Assessment.Chance = SpotChecks
	}
	s.explain(&out, by, scored, r)
	return out, nil
}

// Reconsider takes a second look at a held alert. It delivers only if the alert now passes.
func (s *Scorer) Reconsider(reading domain.Reading, r Reader, now time.Time) (Outcome, error) {
	scored, err := s.score(reading, r, now)
	if err != nil {
		return Outcome{}, err
	}
	out := Outcome{Assessment: scored.assessment, Verdict: domain.Deliver, LogOdds: scored.logOdds}
	if scored.isUnderThreshold() {
		out.Verdict = domain.Hold
	}
	s.explain(&out, domain.BySecondLook, scored, r)
	return out, nil
}

// Assess only scores the alert, for backlog, which gets no verdict from the model and so needs no reason.
func (s *Scorer) Assess(reading domain.Reading, r Reader, now time.Time) (domain.Assessment, error) {
	scored, err := s.score(reading, r, now)
	return scored.assessment, err
}

// scored is an alert's score for one reader, with all that went into it.
type scored struct {
	assessment domain.Assessment
	logOdds    [4]float64
	findings   *findings
	others     combination
	blend      blend
	// doubt is set if the alert passes only because less of the budget applies to it.
	doubt doubt
}

func (s scored) isUnderThreshold() bool { return underThreshold(&s.assessment) }

// underThreshold reports whether an alert scored too low to pass. It may be given nil, for one that was never scored.
func underThreshold(a *domain.Assessment) bool { return a != nil && a.Score < a.Threshold }

func (s *Scorer) score(reading domain.Reading, r Reader, now time.Time) (scored, error) {
	machine := r.Model.SVM
	if len(machine.Vectors) != len(machine.Members)*len(machine.Weights) {
		return scored{}, errors.New("the stored SVM is damaged")
	}
	if s.combiner == nil {
		s.combiner = newCombiner(s.team.Model)
	}
	f := s.gather(reading, r, now)
	a := domain.Assessment{
		Chance:   1,
		Evidence: f.evidence.pack(),
		Context:  f.context,
		Peers:    f.peers,
		Ranked:   r.Model.Ranks,
		Newcomer: f.ownRatings.Total() == 0 && r.Model.Taste == nil,
	}
	others, err := s.combiner.combine(unpack(&a)) // as rounded, which is what training will see
	if err != nil {
		return scored{}, fmt.Errorf("combining the evidence: %w", err)
	}

	b := newBlend(f.evidence[formSimilarity], others, r.Model.TasteShare, f.peers)
	result := scored{findings: f, others: others, blend: b}
	result.logOdds = [4]float64{f.nb.logOdds, f.pnb.logOdds, f.cnbLogOdds, b.logOdds() + b.rescue(&f.evidence)}
	for i, logOdds := range result.logOdds {
		if math.IsNaN(logOdds) {
			return scored{}, errors.New("the score is not a number")
		}
		a.Scores[i] = float32(logistic.Sigmoid(logOdds))
	}
	a.Score = a.Scores[judgeIndex(s.team.Judge)]

	a.Threshold = float32(Threshold(r.Model, s.team.Judge, r.Settings.MissBudget))
	if underThreshold(&a) { // an alert that passes on the whole budget is spared the comparisons
		share, why := budgetShare(r.Model, s.item, &a)
		a.Threshold = float32(Threshold(r.Model, s.team.Judge, r.Settings.MissBudget*share))
		if !underThreshold(&a) {
			result.doubt = why
		}
	}
	result.assessment = a
	return result, nil
}

// combinedJudge is the place of the default judge in domain.Judges.
const combinedJudge = len(domain.Judges) - 1

// judgeIndex finds a judge in domain.Judges. A team that names none has the default.
func judgeIndex(judge domain.Judge) int {
	if i := slices.Index(domain.Judges[:], judge); i >= 0 {
		return i
	}
	return combinedJudge
}

// draw returns a number from 0 to 1 that looks random and depends only on its arguments.
func draw(seed, user, alert string) float64 {
	sum := sha256.Sum256([]byte(seed + "\x00" + user + "\x00" + alert))
	return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
}
