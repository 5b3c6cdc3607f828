// Package settings holds what a user sets for all their alerts: the miss budget, the time zone, quiet hours,
// the digest and interests.
package settings

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/pipeline/jobs"
	"feedme/shared/pipeline/train"
	"feedme/shared/service/accounts"
	"feedme/shared/service/destinations"
	"feedme/shared/service/internal/edit"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Service reads and changes a user's settings.
type Service struct {
	Store *store.Store
	Jobs  *jobs.Dispatcher
}

const (
	maxInterests  = 50
	maxTopicViews = 200
	// maxInterestLength is about as much as the sentence model reads.
	maxInterestLength = 500
)

// Me returns a user with their settings.
func (s *Service) Me(user domain.User) wire.Me {
	return wire.Me{User: accounts.UserView(user), Settings: user.Settings}
}

// Change changes a user's settings. Whatever waits in their outboxes is timed afresh.
func (s *Service) Change(ctx context.Context, user domain.User, change wire.SettingsChange) (wire.Me, error) {
	var jobs []domain.Job
	changesDigest := change.Digest != nil || change.Parts.HasDigest()
	if change.TimeZone != nil || change.Quiet != nil || changesDigest || change.NoCheckIns != nil {
		jobs = destinations.WakeJobs(user, domain.Request{Rescan: true})
	}
	if change.Interests != nil || change.Parts.HasInterests() {
		jobs = append(jobs, train.RefitJob(user))
	}
	apply := func(u *domain.User) error { return Apply(&u.Settings, change) }
	var changed domain.User
	err := s.Jobs.Commit(ctx, jobs, func(filed []domain.Job) (err error) {
		changed, err = s.Store.UpdateUser(ctx, user, apply, filed...)
		return err
	})
	return s.Me(changed), err
}

// GuessZone gives a newcomer the time zone of the device that they first sign in on, if it named one. That is only a good
// guess, so a zone that is unknown here must not bar the door.
func (s *Service) GuessZone(ctx context.Context, newcomer domain.User, zone string) error {
	if zone == "" {
		return nil
	}
	_, err := s.Change(ctx, newcomer, wire.SettingsChange{TimeZone: &zone})
	if errors.Is(err, domain.ErrInvalid) {
		return nil
	}
	return err
}

// Apply makes a change and checks the outcome.
func Apply(to *domain.Settings, change wire.SettingsChange) error {
	edit.Set(&to.MissBudget, change.MissBudget)
	edit.Set(&to.TimeZone, change.TimeZone)
	edit.Set(&to.Quiet, change.Quiet)
	edit.Set(&to.Digest, change.Digest)
	edit.Set(&to.NoCheckIns, change.NoCheckIns)
	edit.Set(&to.EveryTelling, change.EveryTelling)
	edit.Set(&to.Interests, change.Interests)
	if change.Parts != nil {
		applyParts(to, *change.Parts)
	}
	if !(to.MissBudget >= 0 && to.MissBudget <= domain.MaxMissBudget) {
		return domain.ErrInvalid.Errorf("miss_budget is a share from 0 to %v: write 0.05 for 5%%", domain.MaxMissBudget)
	}
	if _, err := time.LoadLocation(to.TimeZone); err != nil || to.TimeZone == "" || to.TimeZone == "Local" {
		return domain.ErrInvalid.Errorf("%q is not a time zone; use a name such as Europe/Berlin or UTC",
			text.Shorten(to.TimeZone, edit.MaxName))
	}
	return cmp.Or(cleanQuietHours(&to.Quiet), cleanDigest(&to.Digest), cleanInterests(&to.Interests))
}

func applyParts(to *domain.Settings, parts wire.SettingsParts) {
	edit.Set(&to.Digest.At, parts.DigestAt)
	edit.Set(&to.Digest.Weekday, parts.DigestWeekday)
	edit.Set(&to.Digest.Size, parts.DigestSize)
	edit.Set(&to.Interests.Words, parts.Words)
	edit.Set(&to.Interests.Authors, parts.Authors)

	topics := map[string]domain.TopicView{}
	maps.Copy(topics, to.Interests.Topics)
	for name, liking := range parts.Liking {
		view := topics[topicKey(name)]
		view.Liking = liking
		topics[topicKey(name)] = view
	}
	for name, familiarity := range parts.Familiarity {
		view := topics[topicKey(name)]
		view.Familiarity = familiarity
		topics[topicKey(name)] = view
	}
	to.Interests.Topics = topics
}

// topicKey returns the name under which the view of a topic is stored.
func topicKey(name string) string {
	return strings.ToLower(text.Shorten(text.Line(name), edit.MaxName))
}

func cleanClock(clock *string, what string) error {
	t, err := time.Parse(domain.ClockLayout, strings.TrimSpace(*clock))
	if err != nil {
		return domain.ErrInvalid.Errorf("write %s on a 24-hour clock, such as 07:30 or 22:00", what)
	}
	*clock = t.Format(domain.ClockLayout)
	return nil
}

func cleanQuietHours(quiet *domain.QuietHours) error {
	if *quiet == (domain.QuietHours{}) {
		return nil
	}
	err := cmp.Or(
		cleanClock(&quiet.From, "the start of quiet hours"),
		cleanClock(&quiet.Until, "the end of quiet hours"),
	)
	if err == nil && quiet.From == quiet.Until {
		return domain.ErrInvalid.Errorf("quiet hours must end at another time than they start; " +
			"leave both out to have none")
	}
	return err
}

var weekdays = []string{"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"}

func cleanDigest(digest *domain.Digest) error {
	usual := domain.DefaultSettings().Digest
	digest.At = cmp.Or(digest.At, usual.At)
	digest.Weekday = cmp.Or(strings.ToLower(digest.Weekday), usual.Weekday)
	if !slices.Contains(weekdays, digest.Weekday) {
		return domain.ErrInvalid.Errorf("the digest's weekday must be one of %s", strings.Join(weekdays, ", "))
	}
	if digest.Size < 0 || digest.Size > domain.MaxDigestSize {
		return domain.ErrInvalid.Errorf("a digest shows from 1 to %d alerts; its page has the rest",
			domain.MaxDigestSize)
	}
	return cleanClock(&digest.At, "the digest's time")
}

// cleanStatedWords keeps each interest whole, since half a sentence may mean something else.
func cleanStatedWords(words []string) ([]string, error) {
	var clean []string
	for _, interest := range words {
		interest = text.Line(interest)
		if utf8.RuneCountInString(interest) > maxInterestLength {
			return nil, domain.ErrInvalid.Errorf("an interest has at most %d characters; split “%s” into several",
				maxInterestLength, text.Shorten(interest, 40))
		}
		isRepeat := slices.ContainsFunc(clean, func(c string) bool { return strings.EqualFold(c, interest) })
		if interest != "" && !isRepeat {
			clean = append(clean, interest)
		}
		if len(clean) > maxInterests {
			return nil, domain.ErrInvalid.Errorf("give at most %d words and sentences", maxInterests)
		}
	}
	return clean, nil
}

func cleanInterests(interests *domain.Interests) (err error) {
	interests.Words, err = cleanStatedWords(interests.Words)
	if err != nil {
		return err
	}
	interests.Authors, err = edit.CleanNames(interests.Authors, maxInterests, "authors")
	if err != nil {
		return err
	}
	topics := map[string]domain.TopicView{}
	for name, view := range interests.Topics {
		if min(view.Liking, view.Familiarity) < 0 || max(view.Liking, view.Familiarity) > 7 {
			return domain.ErrInvalid.Errorf("a topic's liking and familiarity are from 1 to 7")
		}
		if view != (domain.TopicView{}) {
			topics[topicKey(name)] = view
		}
	}
	interests.Topics = topics
	if len(topics) > maxTopicViews {
		return domain.ErrInvalid.Errorf("give your view of at most %d topics", maxTopicViews)
	}
	return nil
}
