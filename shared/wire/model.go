package wire

import (
	"feedme/shared/domain"
)

// Volume counts a user's decisions.
type Volume struct {
	Delivered  int64 `json:"delivered"`
	Held       int64 `json:"held"`
	Duplicates int64 `json:"duplicates"`
	Shadow     int64 `json:"shadow" doc:"Those of the delivered that only shadow mode let through."`
}

// Day is the volume of one day, in UTC.
type Day struct {
	Date string `json:"date"`
	Volume
}

// Model tells a user how their filter is doing. Its volume is that of the last 30 days.
type Model struct {
	Judge      domain.Judge `json:"judge"`
	MissBudget float64      `json:"miss_budget"`
	Meaning    string       `json:"meaning" enum:"ready,loading,off" doc:"The state of the sentence model."`
	Volume
	Days     []Day `json:"days"`
	Ratings  Count `json:"ratings"`
	Examples int   `json:"examples"`

	Threshold float64 `json:"threshold"`
	WarmUp    WarmUp  `json:"warm_up"`

	Misses         *Misses  `json:"misses,omitempty" doc:"Measured by spot checks, and absent until ten of them are rated."`
	SpotChecks     Count    `json:"spot_checks" doc:"Your thumbs on spot checks, among your latest 400 ratings."`
	ExpectedMisses *float64 `json:"expected_misses,omitempty" doc:"The model's own estimate. It is no measurement."`
	HeldAndLiked   int      `json:"held_and_liked" doc:"Alerts that it held and you liked, among your latest 400 ratings."`

	For     []Influence `json:"for"`
	Against []Influence `json:"against"`
	Summary string      `json:"summary" doc:"The measured miss rate, or why there is none yet, in a sentence."`
}

// Counts are the ratings of alerts with one feature.
type Counts struct {
	User Count `json:"user"`
	Team Count `json:"team"`
}

// Preview is what each miss budget would do to the user's latest alerts, scored as they would be now.
type Preview struct {
	Scored  int             `json:"scored" doc:"The latest 300 at most, backlog included, that no rule decided."`
	Budgets []BudgetPreview `json:"budgets"`
}

// BudgetPreview is one miss budget of a Preview.
type BudgetPreview struct {
	Budget    float64 `json:"budget"`
	Threshold float64 `json:"threshold"`
	Under     int     `json:"under" doc:"Alerts under the threshold. All but the spot checks among them would have been held."`
	Liked     int     `json:"liked" doc:"Those of them that you liked."`
	// Closest are the alerts that the budget would have held by the least.
	Closest []string `json:"closest,omitempty" doc:"The titles of the few that came closest to passing."`
}

// Count is a number of likes and dislikes.
type Count struct {
	Up   int64 `json:"up"`
	Down int64 `json:"down"`
}

// WarmUp is how far a user has come towards a threshold of their own.
type WarmUp struct {
	Likes   int    `json:"likes"`
	Needed  int    `json:"needed"`
	Done    bool   `json:"done"`
	Summary string `json:"summary,omitempty" doc:"What it is waiting for, in a sentence."`
}

// Misses estimates the share of wanted alerts that the model held, with a 95% interval.
type Misses struct {
	Rate float64 `json:"rate"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Influence is a feature with the user's own ratings of it.
type Influence struct {
	// Kind is source, author, host, tag or word.
	Kind string `json:"kind"`
	// Value is as a rule would have it, which for a source is its id. Label is for people.
	Value string `json:"value"`
	Label string `json:"label"`
	Up    int64  `json:"up"`
	Down  int64  `json:"down"`
	// Weight is its weight in the relevance model, in log odds.
	Weight float64 `json:"weight"`
}
