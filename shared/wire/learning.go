package wire

import (
	"strings"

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

	Misses         *Misses  `json:"misses,omitempty" doc:"Measured by spot checks, and absent until so many are rated that the interval is at most 15 points wide."`
	SpotChecks     Count    `json:"spot_checks" doc:"Your thumbs on spot checks, among your latest 400 ratings. Zero if you never give what you are sent a thumbs-down."`
	CheckIns       Count    `json:"check_ins" doc:"The alerts of the check-ins that you answered in the last 60 days: up if you liked them, and otherwise down."`
	ExpectedMisses *float64 `json:"expected_misses,omitempty" doc:"The model's own estimate. It is no measurement."`
	HeldAndLiked   int      `json:"held_and_liked" doc:"Alerts that it held and you liked, among your latest 400 ratings."`

	For     []Influence `json:"for"`
	Against []Influence `json:"against"`
	Summary string      `json:"summary" doc:"The measured miss rate, or what is known of it so far, in a sentence."`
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
	Likes          int    `json:"likes"`
	Needed         int    `json:"needed"`
	Examples       int    `json:"examples"`
	ExamplesNeeded int    `json:"examples_needed" doc:"This many examples do as well as the likes."`
	Done           bool   `json:"done"`
	Summary        string `json:"summary,omitempty" doc:"What it is waiting for, in a sentence."`
}

// NeedsTeaching reports whether the user has neither the likes nor the examples that the filter waits for.
func (w WarmUp) NeedsTeaching() bool { return w.Likes < w.Needed && w.Examples < w.ExamplesNeeded }

// ByExamples reports whether the user has come further with examples than with likes.
func (w WarmUp) ByExamples() bool { return w.Examples*w.Needed > w.Likes*w.ExamplesNeeded }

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

// TeachQuery asks for alerts to rate.
type TeachQuery struct {
	Limit int    `query:"limit" minimum:"0" maximum:"200" doc:"How many alerts to list. The default is 10."`
	Skip  string `query:"skip" maxLength:"8000" doc:"The ids of alerts to leave out, with commas between them."`
}

// Teach lists unrated alerts of a user's history, those whose ratings would teach the filter most first.
type Teach struct {
	Items    []domain.Item `json:"items" nullable:"false"`
	Progress TeachProgress `json:"progress"`
}

// TeachProgress is what a user's teaching has achieved so far.
type TeachProgress struct {
	Likes       int `json:"likes"`
	Dislikes    int `json:"dislikes"`
	Examples    int `json:"examples"`
	LikesNeeded int `json:"likes_needed" doc:"How many likes in all the filter waits for before it holds anything."`

	Recent    int    `json:"recent" doc:"The user's latest alerts that the filter scored, backlog included."`
	WouldHold int    `json:"would_hold" doc:"Those of them that are now under the threshold."`
	Learning  bool   `json:"learning" doc:"The latest ratings are not yet in would_hold."`
	Summary   string `json:"summary" doc:"All this in a sentence."`
}

// TeachGoal is how many ratings make a good start.
const TeachGoal = 30

// SkipList makes a [TeachQuery]'s Skip from ids in the order that they were skipped. To keep the address short it
// takes only the latest, so an alert that was skipped long before may be asked about again.
func SkipList(ids []string) string {
	const most = 80
	return strings.Join(ids[max(len(ids)-most, 0):], ",")
}

// ExampleQuery asks for a page of examples.
type ExampleQuery struct {
	Paging
	Search string `query:"q" maxLength:"200" doc:"Words that the title must have."`
}

// Examples is a page of examples.
type Examples struct {
	Page[domain.Example]
	Total int `json:"total" doc:"How many examples the user has, whatever the search."`
}

// ExamplesAdded is the outcome of adding examples.
type ExamplesAdded struct {
	Added    int      `json:"added"`
	Known    int      `json:"known" doc:"Examples that the user had already."`
	Wordless int      `json:"wordless" doc:"Entries left out because they have neither a title nor a summary."`
	Total    int      `json:"total" doc:"How many examples the user now has."`
	Titles   []string `json:"titles,omitempty" doc:"Those of the first few examples added, which show how the file was read."`
	Problems []string `json:"problems,omitempty" doc:"What else was left out or is missing, such as a broken entry."`
}

// ShownTitles is the most titles that ExamplesAdded has.
const ShownTitles = 3
