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

	Parts *SettingsParts `json:"parts,omitempty" yaml:"-" doc:"Changes parts of the digest and the interests, and leaves the rest as stored."`
}

// SettingsParts changes single parts of the digest and the interests. Two such changes at once both take effect,
// whereas of two whole digests the later would undo the other.
type SettingsParts struct {
	DigestAt      *string   `json:"digest_at,omitempty" example:"08:00"`
	DigestWeekday *string   `json:"digest_weekday,omitempty" example:"monday"`
	DigestSize    *int      `json:"digest_size,omitempty"`
	Words         *[]string `json:"words,omitempty"`
	Authors       *[]string `json:"authors,omitempty"`

	Liking      map[string]int `json:"liking,omitempty" doc:"By topic, from 1 to 7, or 0 for unstated."`
	Familiarity map[string]int `json:"familiarity,omitempty" doc:"By topic, from 1 to 7, or 0 for unstated."`
}

// HasDigest reports whether a part of the digest is changed. The receiver may be nil.
func (p *SettingsParts) HasDigest() bool {
	return p != nil && (p.DigestAt != nil || p.DigestWeekday != nil || p.DigestSize != nil)
}

// HasInterests reports whether a part of the interests is changed. The receiver may be nil.
func (p *SettingsParts) HasInterests() bool {
	return p != nil && (p.Words != nil || p.Authors != nil || len(p.Liking)+len(p.Familiarity) > 0)
}
