package wire

import "feedme/shared/domain"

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
