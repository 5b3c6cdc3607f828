package wire

import (
	"feedme/shared/domain"
)

// Team is the unit of learning and of isolation.
type Team struct {
	ID          string       `json:"id"`
	Name        string       `json:"name"`
	Judge       domain.Judge `json:"judge"`
	HistoryDays int          `json:"history_days"`
}

// TeamChange changes the fields that it has.
type TeamChange struct {
	Name        *string       `json:"name,omitempty"`
	Judge       *domain.Judge `json:"judge,omitempty" enum:"feedme,nb,pnb,cnb" doc:"The model whose score decides."`
	HistoryDays *int          `json:"history_days,omitempty" doc:"How long alerts that arrive from now on are kept."`
}
