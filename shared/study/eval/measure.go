package eval

import (
	"cmp"
	"io"
	"math"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/learn/logistic"
)

// Report is how the models did on a log.
type Report struct {
	Ratings int `json:"ratings"`
	Users   int `json:"users"`
	Likes   int `json:"likes"`
	// Models has "always deliver", then the judges.
	Models []Performance `json:"models"`
	// Judge, MissBudget and ClosedLoop are the settings that Held comes from.
	Judge      domain.Judge `json:"judge"`
	MissBudget float64      `json:"miss_budget"`
	ClosedLoop bool         `json:"closed_loop"`
	Held       Tradeoff     `json:"held"`
	Ablation   []Ablation   `json:"ablation,omitempty"`
}

// Performance measures one model. An AUC is nil without both likes and dislikes to rank.
type Performance struct {
	Name string `json:"name"`
	// Accuracy and Confusion are at even odds.
	Accuracy  float64   `json:"accuracy"`
	Confusion Confusion `json:"confusion"`
	AUC       *float64  `json:"auc"`
	// UserAUC is the mean of each user's AUC, weighted by their ratings.
	UserAUC *float64 `json:"user_auc"`
	// LogLoss is lowest for probabilities that are both sharp and true.
	LogLoss *float64 `json:"log_loss"`
	// Curve is what other budgets would have held, given the same ratings to learn from.
	Curve []Point `json:"curve,omitempty"`
}

// Confusion counts the ratings by what was predicted.
type Confusion struct {
	TruePositive  int `json:"true_positive"`
	FalseNegative int `json:"false_negative"`
	FalsePositive int `json:"false_positive"`
	TrueNegative  int `json:"true_negative"`
}

// Tradeoff has the shares of the liked and of the disliked alerts that were held.
type Tradeoff struct {
	Missed   float64 `json:"missed"`
	NoiseCut float64 `json:"noise_cut"`
}

// Point is the tradeoff under one miss budget.
type Point struct {
	MissBudget float64 `json:"miss_budget"`
	Tradeoff
}

// Measure sums up a replay.
func Measure(scored []Scored, options Options) Report {
	report := Report{
		Ratings:    len(scored),
		Judge:      options.Judge,
		MissBudget: options.MissBudget,
		ClosedLoop: options.ClosedLoop,
	}
	users := byUser(scored)
	report.Users = len(users)
	report.Held = tradeoff(scored, 1, func(s *Scored) bool { return !s.Delivered })
	always := perform("always deliver", users, func(*Scored) float64 { return 1 })
	always.LogLoss = nil
	report.Likes = always.Confusion.TruePositive
	report.Models = []Performance{always}
	for j, judge := range domain.Judges {
		p := perform(string(judge), users, func(s *Scored) float64 { return s.LogOdds[j] })
		for b, budget := range budgets {
			held := tradeoff(scored, 1-filter.SpotChecks, func(s *Scored) bool { return s.under[j][b] })
			p.Curve = append(p.Curve, Point{MissBudget: budget, Tradeoff: held})
		}
		report.Models = append(report.Models, p)
	}
	return report
}

func byUser(scored []Scored) [][]*Scored {
	var users [][]*Scored
	index := map[string]int{}
	for i := range scored {
		s := &scored[i]
		if _, ok := index[s.User]; !ok {
			index[s.User] = len(users)
			users = append(users, nil)
		}
		users[index[s.User]] = append(users[index[s.User]], s)
	}
	return users
}

// tradeoff counts a share of each alert that is under the threshold as held.
func tradeoff(scored []Scored, share float64, isUnder func(*Scored) bool) Tradeoff {
	all := map[domain.Thumb]float64{}
	held := map[domain.Thumb]float64{}
	for i := range scored {
		all[scored[i].Rating]++
		if isUnder(&scored[i]) {
			held[scored[i].Rating] += share
		}
	}
	return Tradeoff{
		Missed:   held[domain.Up] / max(1, all[domain.Up]),
		NoiseCut: held[domain.Down] / max(1, all[domain.Down]),
	}
}

func perform(name string, users [][]*Scored, logOdds func(*Scored) float64) Performance {
	p := Performance{Name: name}
	all := slices.Concat(users...)
	loss := 0.0
	for _, s := range all {
		liked := s.Rating == domain.Up
		predicted := logOdds(s) > 0
		switch {
		case liked && predicted:
			p.Confusion.TruePositive++
		case liked:
			p.Confusion.FalseNegative++
		case predicted:
			p.Confusion.FalsePositive++
		default:
			p.Confusion.TrueNegative++
		}
		against := -float64(s.Rating) * logOdds(s)
		loss += max(against, 0) + math.Log1p(math.Exp(-math.Abs(against)))
	}
	p.Accuracy = float64(p.Confusion.TruePositive+p.Confusion.TrueNegative) / float64(len(all))
	p.AUC = auc(all, logOdds)
	p.LogLoss = new(loss / float64(len(all)))
	var sum, weight float64
	for _, own := range users {
		if a := auc(own, logOdds); a != nil {
			sum += *a * float64(len(own))
			weight += float64(len(own))
		}
	}
	if weight > 0 {
		p.UserAUC = new(sum / weight)
	}
	return p
}

// auc is the chance that a like scores above a dislike. A tie counts half.
func auc(scored []*Scored, score func(*Scored) float64) *float64 {
	sorted := slices.Clone(scored)
	slices.SortFunc(sorted, func(a, b *Scored) int { return cmp.Compare(score(a), score(b)) })
	var likes, dislikes, wins float64
	for len(sorted) > 0 {
		var up, down float64
		for tied := score(sorted[0]); len(sorted) > 0 && score(sorted[0]) == tied; sorted = sorted[1:] {
			if sorted[0].Rating == domain.Up {
				up++
			} else {
				down++
			}
		}
		wins += up * (dislikes + down/2)
		likes += up
		dislikes += down
	}
	if likes == 0 || dislikes == 0 {
		return nil
	}
	return new(wins / likes / dislikes)
}

// WriteScores writes a JSON line for each line of the log, with every judge's probability of a like.
func WriteScores(w io.Writer, scored []Scored) error {
	type line struct {
		NB        float64 `json:"nb"`
		PNB       float64 `json:"pnb"`
		CNB       float64 `json:"cnb"`
		FeedMe    float64 `json:"feedme"`
		Delivered bool    `json:"delivered"`
	}
	lines := make([]line, len(scored))
	for i := range scored {
		p := func(judge int) float64 { return logistic.Sigmoid(scored[i].LogOdds[judge]) }
		lines[i] = line{NB: p(0), PNB: p(1), CNB: p(2), FeedMe: p(3), Delivered: scored[i].Delivered}
	}
	return writeLines(w, lines)
}
