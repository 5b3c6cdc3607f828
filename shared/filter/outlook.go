package filter

import "feedme/shared/domain"

// Outlook is what a user's model, as it is now, makes of their stream.
type Outlook struct {
	model domain.UserModel
	judge domain.Judge
	// Alerts are in the stream's order.
	Alerts []Prospect
}

// Prospect is one alert of an Outlook.
type Prospect struct {
	Alert string
	// Score is the team's judge's, and Probability that of a like. They differ only under one of the papers' models.
	Score, Probability float64
	// budgetShare is the share of the miss budget that applies to it.
	budgetShare float64
}

// NewOutlook takes the scores of the last fit, and for later alerts those that they were decided with.
func NewOutlook(model domain.UserModel, judge domain.Judge, stream []domain.Decision) Outlook {
	o := Outlook{model: model, judge: judge, Alerts: make([]Prospect, len(stream))}
	for i, d := range stream {
		scores := d.Assessment.Scores
		if rescored, ok := model.Rescored[d.Alert]; ok {
			scores[combinedJudge] = rescored
		}
		o.Alerts[i] = Prospect{
			Alert:       d.Alert,
			Score:       float64(scores[judgeIndex(judge)]),
			Probability: float64(scores[combinedJudge]),
			budgetShare: 1,
		}
		if share, ok := model.BudgetShares[d.Alert]; ok {
			o.Alerts[i].budgetShare = float64(share)
		}
	}
	return o
}

// Forecast is what one miss budget would do to the alerts of an Outlook.
type Forecast struct {
	// Threshold is that of a familiar alert.
	Threshold float64
	// Under has the alerts under the threshold. All but the spot checks among them would be held.
	Under []Prospect
	// Missed is the share of the likes that the model expects to be held.
	Missed float64
}

// With tries a miss budget.
func (o Outlook) With(budget float64) Forecast {
	f := Forecast{Threshold: Threshold(o.model, o.judge, budget)}
	var likes, likesUnder float64
	for _, alert := range o.Alerts {
		likes += alert.Probability
		if float32(alert.Score) < float32(Threshold(o.model, o.judge, budget*alert.budgetShare)) {
			f.Under = append(f.Under, alert)
			likesUnder += alert.Probability
		}
	}
	if likesUnder > 0 {
		f.Missed = (1 - SpotChecks) * likesUnder / likes
	}
	return f
}
