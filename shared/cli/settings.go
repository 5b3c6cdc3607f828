package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type settingsCommand struct {
	userFlags
	Show    settingsShow    `cmd:"" default:"withargs" help:"Show your settings."`
	Set     settingsSet     `cmd:"" help:"Change the settings that you name."`
	Preview settingsPreview `cmd:"" help:"Show what each miss budget would have held."`
}

func (settingsCommand) Help() string {
	return `Examples:

  feedme settings preview
  feedme settings set --miss-budget 10%
  feedme settings set --time-zone Europe/Berlin --quiet-hours 22:00-07:00
  feedme settings set --words postgres,sqlite --liking databases=7`
}

type settingsShow struct{}

func (settingsShow) Run(s *session) error {
	me, err := s.api.Me(s.ctx)
	if err != nil {
		return err
	}
	return report(s, me, s.settings)
}

func (s *session) settings(me wire.Me) {
	s.field("User", me.Name)
	s.field("Miss budget", percent(me.MissBudget))
	s.field("Time zone", me.TimeZone)
	s.field("Quiet hours", cmp.Or(unless(me.Quiet.From+"-"+me.Quiet.Until, "-"), "off"))
	s.field("Digest at", me.Digest.At+", the weekly one on "+me.Digest.Weekday)
	s.field("Digest size", me.Digest.Shown())
	s.field("Check-ins", !me.NoCheckIns)
	s.field("Every telling", me.EveryTelling)
	s.field("Words", me.Interests.Words)
	s.field("Authors", me.Interests.Authors)
	topics := me.Interests.Topics
	s.section(len(topics), "Topics, from 1 to 7:")
	printTable(s.console, slices.Sorted(maps.Keys(topics)), "TOPIC*\tLIKING\tFAMILIARITY", func(name string) []any {
		return []any{name, unless(topics[name].Liking, 0), unless(topics[name].Familiarity, 0)}
	})
}

type settingsSet struct {
	MissBudget    *share         `placeholder:"5%" help:"The share of wanted alerts that the model may hold, up to 50%."`
	TimeZone      *string        `placeholder:"ZONE" help:"Such as Europe/Berlin."`
	QuietHours    *string        `placeholder:"22:00-07:00" help:"When alerts wait, or off."`
	DigestAt      *string        `placeholder:"08:00" help:"When digests go out."`
	DigestWeekday *string        `placeholder:"monday" help:"The day of the weekly digest."`
	DigestSize    *int           `placeholder:"10" help:"How many alerts a digest shows, up to 50. Its page has the rest."`
	CheckIns      *bool          `negatable:"" help:"Ask about a few held alerts, at most once a day."`
	EveryTelling  *bool          `negatable:"" help:"Send every feed's telling of an event, and fold none into a story."`
	Words         interestList   `placeholder:"A,B" help:"Words that you care about, or a sentence. Repeat it for more sentences."`
	Authors       nameList       `placeholder:"A,B" help:"Authors that you care about."`
	Liking        map[string]int `mapsep:"," placeholder:"TOPIC=N" help:"How much you like a topic, from 1 to 7. 0 for unstated."`
	Familiarity   map[string]int `mapsep:"," placeholder:"TOPIC=N" help:"How well you know a topic, likewise."`
}

func (c settingsSet) Run(s *session) error {
	change := wire.SettingsChange{
		MissBudget:   (*float64)(c.MissBudget),
		TimeZone:     c.TimeZone,
		EveryTelling: c.EveryTelling,
		Parts:        c.parts(),
	}
	if c.QuietHours != nil {
		change.Quiet = &domain.QuietHours{}
		if !strings.EqualFold(*c.QuietHours, "off") {
			change.Quiet.From, change.Quiet.Until, _ = strings.Cut(strings.ReplaceAll(*c.QuietHours, "–", "-"), "-")
		}
	}
	if c.CheckIns != nil {
		change.NoCheckIns = new(!*c.CheckIns)
	}
	if change == (wire.SettingsChange{}) {
		return errNoChange
	}
	me, err := s.api.ChangeSettings(s.ctx, change)
	if err != nil {
		return err
	}
	if err := report(s, me, s.settings); err != nil || change.Quiet == nil || me.Quiet.From == "" {
		return err
	}
	all, err := s.api.Destinations(s.ctx)
	for _, d := range all {
		s.warnOfQuietHours(d)
	}
	return err
}

// parts returns the parts of the digest and the interests that the flags name, or nil if they name none.
func (c settingsSet) parts() *wire.SettingsParts {
	parts := &wire.SettingsParts{
		DigestAt:      c.DigestAt,
		DigestWeekday: c.DigestWeekday,
		DigestSize:    c.DigestSize,
		Words:         c.Words.names,
		Authors:       c.Authors.names,
		Liking:        c.Liking,
		Familiarity:   c.Familiarity,
	}
	if !parts.HasDigest() && !parts.HasInterests() {
		return nil
	}
	return parts
}

type settingsPreview struct{}

func (settingsPreview) Run(s *session) error {
	preview, err := s.api.Preview(s.ctx)
	if err != nil {
		return err
	}
	return report(s, preview, func(preview wire.Preview) {
		if preview.Scored == 0 {
			s.note("The model has scored none of your alerts yet.")
			return
		}
		s.say("On your latest %s:\n", text.Plural(preview.Scored, "scored alert"))
		shown := slices.DeleteFunc(preview.Budgets, func(b wire.BudgetPreview) bool {
			return !slices.Contains([]float64{0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5}, b.Budget)
		})
		const columns = "BUDGET\tTHRESHOLD\tUNDER IT\tYOU LIKED\tCLOSEST TO PASSING*"
		printTable(s.console, shown, columns, func(b wire.BudgetPreview) []any {
			closest := b.Closest[:min(len(b.Closest), 1)]
			return []any{percent(b.Budget), text.Percent(b.Threshold, 1), b.Under, b.Liked, closest}
		})
	})
}
