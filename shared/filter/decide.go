package filter

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/learn/logistic"
)

// SpotChecks is the share of the alerts under the threshold that are delivered anyway. Without
// them nothing that is held would ever be rated, and misses would go unseen.
const SpotChecks = 0.15

// Reader is a user to decide for.
type Reader struct {
	ID       string
	Settings domain.Settings
	Model    domain.UserModel
	// Topics are the subscription's.
	Topics []string
	// History has the user's latest decisions, newest first.
	History []domain.Decision
	// Shadow delivers everything, and says in the reason what would have been held.
	Shadow bool
	// Seed varies the draw of spot checks between replays of a log.
	Seed string
	// Without names a form of evidence to leave out, for studies of what each is worth.
	Without string
}

// Remember makes a decision part of the context of the reader's later alerts.
func (r *Reader) Remember(d domain.Decision) { r.History = prepend(r.History, d, History) }

// Outcome is the model's decision.
type Outcome struct {
	Assessment domain.Assessment
	// Verdict is Deliver or Hold.
	Verdict domain.Verdict
	Reason  domain.Reason
	// LogOdds has every judge's score at full precision, in the order of domain.Judges.
	LogOdds [4]float64
}

// Decide scores the alert for a reader and gives the verdict. A repeat gives the same result.
func (s *Sheet) Decide(reading domain.Reading, r Reader, now time.Time) (Outcome, error) {
	out, err := s.assess(reading, r, now)
	if err != nil {
		return Outcome{}, err
	}
	a := &out.Assessment
	by := domain.ByModel
	if r.Model.Likes < LikesNeeded(r.Settings.MissBudget) {
		by = domain.ByWarmUp
	}
	switch {
	case a.Score >= a.Threshold:
	case r.Shadow:
		by = domain.ByShadow
	case draw(r.Seed, r.ID, s.alert.ID) < SpotChecks:
		a.Chance, by = SpotChecks, domain.BySpotCheck
	default:
		a.Chance, out.Verdict = SpotChecks, domain.Hold
	}
	out.Reason = explain(by, a, r)
	return out, nil
}

// Reconsider takes a second look at a held alert. It delivers only if the alert now passes.
func (s *Sheet) Reconsider(reading domain.Reading, r Reader, now time.Time) (Outcome, error) {
	out, err := s.assess(reading, r, now)
	if err != nil {
		return Outcome{}, err
	}
	if out.Assessment.Score < out.Assessment.Threshold {
		out.Verdict = domain.Hold
	}
	out.Reason = explain(domain.BySecondLook, &out.Assessment, r)
	return out, nil
}

func (s *Sheet) assess(reading domain.Reading, r Reader, now time.Time) (Outcome, error) {
	if machine := r.Model.SVM; len(machine.Vectors) != len(machine.Members)*len(machine.Weights) {
		return Outcome{}, errors.New("the stored SVM is damaged")
	}
	if s.combiner == nil {
		s.combiner = newCombiner(s.model)
	}
	f := s.gather(reading, r, now)
	if i := slices.IndexFunc(forms[:], func(f form) bool { return f.name == r.Without }); i >= 0 {
		f.evidence[i] = absent
	}
	a := domain.Assessment{Chance: 1, Evidence: f.evidence.pack(), Context: f.context}
	values := Evidence(&a)
	combined, weights, err := s.combiner.combine(values)
	if err != nil {
		return Outcome{}, err
	}
	logOdds := [4]float64{f.nb.logOdds, f.pnb.logOdds, f.cnb, combined}
	for i, l := range logOdds {
		if math.IsNaN(l) {
			return Outcome{}, errors.New("the score is not a number")
		}
		a.Scores[i] = float32(logistic.Sigmoid(l))
	}
	a.Score = a.Scores[judgeIndex(s.judge)]
	a.Threshold = float32(Threshold(r.Model, s.judge, r.Settings.MissBudget))
	a.Ranked = r.Model.Up >= 3
	a.Features, a.Forms = s.factors(f, values, weights)
	return Outcome{Assessment: a, Verdict: domain.Deliver, LogOdds: logOdds}, nil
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
