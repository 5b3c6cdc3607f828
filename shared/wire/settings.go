package wire

import (
	"feedme/shared/domain"
)

// Me is a user as they see themselves.
type Me struct {
	User
	domain.Settings
}

// SettingsChange replaces the settings that it has.
type SettingsChange struct {
	MissBudget   *float64           `json:"miss_budget,omitempty" yaml:"miss_budget,omitempty" doc:"The share of wanted alerts that the model may hold, from 0 to 0.5."`
	TimeZone     *string            `json:"time_zone,omitempty" yaml:"time_zone,omitempty" example:"Europe/Berlin"`
	Quiet        *domain.QuietHours `json:"quiet_hours,omitempty" yaml:"quiet_hours,omitempty" doc:"An empty object turns them off."`
	Digest       *domain.Digest     `json:"digest,omitempty" yaml:"digest,omitempty"`
	NoCheckIns   *bool              `json:"no_check_ins,omitempty" yaml:"no_check_ins,omitempty" doc:"Send no check-ins, which ask about a few held alerts at most once a day."`
	EveryTelling *bool              `json:"every_telling,omitempty" yaml:"every_telling,omitempty" doc:"Send every feed's telling of an event, and fold none into a story."`
	Interests    *domain.Interests  `json:"interests,omitempty" yaml:"interests,omitempty"`
}
