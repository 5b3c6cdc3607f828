package wire

import (
	"feedme/shared/domain"
)

// HistoryFilter narrows the history to what matches all the fields that it has.
type HistoryFilter struct {
	Source  string         `query:"source"`
	Topic   string         `query:"topic"`
	Verdict domain.Verdict `query:"verdict" enum:"deliver,hold,duplicate,backlog"`
	Text    string         `query:"q" maxLength:"2048" doc:"Words that the alert must all have, or its link."`
}
