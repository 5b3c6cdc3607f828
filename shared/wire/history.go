package wire

import (
	"time"

	"feedme/shared/domain"
)

// HistoryFilter narrows the history to what matches all the fields that it has.
type HistoryFilter struct {
	Source  string         `query:"source" maxLength:"100"`
	Topic   string         `query:"topic"`
	Verdict domain.Verdict `query:"verdict" enum:"deliver,hold,duplicate,backlog"`
	Rating  string         `query:"rating" enum:"up,down,none,1,-1"`
	Since   time.Time      `query:"since" doc:"The earliest arrival."`
	Text    string         `query:"q" maxLength:"2048" doc:"Words that the alert must all have, or its link."`
	Near    bool           `query:"near" doc:"Instead of the link in q, links that differ from it only in parameters or the fragment."`
	Sort    string         `query:"sort" enum:"time,score" doc:"By score, best first, among the latest 20,000 alerts."`
}

// ByScore is the Sort that puts the best first. It ranks the latest MaxRanked alerts.
const (
	ByScore   = "score"
	MaxRanked = 20000
)

// Thumb returns the rating that the filter asks for, if it asks for one.
func (f HistoryFilter) Thumb() (thumb domain.Thumb, asked bool) {
	switch f.Rating {
	case "up", "1":
		return domain.Up, true
	case "down", "-1":
		return domain.Down, true
	}
	return domain.Withdrawn, f.Rating == "none"
}
