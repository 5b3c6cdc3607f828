package cli

import (
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type statusCommand struct{ userFlags }

func (statusCommand) Help() string {
	return `It covers the shared channels that you manage. The exit code is 3 if a feed or a destination fails.`
}

type status struct {
	Server string     `json:"server"`
	User   wire.User  `json:"user"`
	Filter wire.Model `json:"filter"`
	wire.Status
}

func (statusCommand) Run(s *session) error {
	me, err := s.api.Me(s.ctx)
	if err != nil {
		return err
	}
	model, err := s.api.Model(s.ctx)
	if err != nil {
		return err
	}
	health, err := s.api.Status(s.ctx)
	if err != nil {
		return err
	}
	whole := status{Server: s.api.BaseURL, User: me.User, Filter: model, Status: health}
	if err := report(s, whole, s.status); err != nil {
		return err
	}
	if health.Failing > 0 {
		return finding{fmt.Errorf("failing feeds and destinations: %d", health.Failing)}
	}
	return nil
}

func (s *session) status(st status) {
	s.field("User", st.User.Name+" at "+st.Server)
	s.field("Following", reach(st.Standing))
	for _, channel := range st.Channels {
		s.field("Channel", channel.Name+": "+reach(channel.Standing))
	}
	s.filterStatus(st.Filter)
	s.failures(st.Standing, "", "")
	for _, channel := range st.Channels {
		s.failures(channel.Standing, " of "+channel.Name, " --as "+shellWord(channel.Name, channel.ID))
	}
	switch {
	case len(st.Channels) > 0: // they may well read nothing of their own
	case st.Sources == 0:
		s.note("\nNext, follow something: feedme feeds add URL")
	case st.Destinations == 0 && !st.HasReader:
		s.note("\nAlerts go only to the history until you add a destination: feedme destinations add URL")
	}
}

func reach(standing wire.Standing) string {
	if standing.HasReader && standing.Destinations == 0 {
		return text.Plural(standing.Sources, "source") + ", read in your feed reader"
	}
	return text.Plural(standing.Sources, "source") + ", to " + text.Plural(standing.Destinations, "destination")
}

// failures lists what fails. For a channel, whose ends the headings and as ends the commands that they suggest.
func (s *session) failures(standing wire.Standing, whose, as string) {
	feeds := standing.FailingFeeds
	s.section(len(feeds), `Failing feeds`+whose+` ("feedme feeds refresh ID`+as+`" tries one now):`)
	printTable(s.console, feeds, "ID\tTITLE*\tSTATE\tFOR\tERROR*", func(sub wire.Subscription) []any {
		return []any{sub.Source, sub.Title, sub.Health.State, age(sub.Health.FailingSince), sub.Health.Error}
	})
	if slices.ContainsFunc(feeds, func(sub wire.Subscription) bool { return sub.Kind == domain.Inbox }) {
		s.note(`For an inbox, "feedme inboxes refused NAME%s" shows the request.`, as)
	}
	failing := standing.FailingDestinations
	s.section(len(failing), `Failing destinations`+whose+` ("feedme destinations resume NAME`+as+`" tries one now):`)
	printTable(s.console, failing, "NAME*\tSTATE\tFOR\tERROR*", func(d wire.Destination) []any {
		return []any{d.Name, d.State, age(d.FailingSince), d.Error}
	})
	if slices.ContainsFunc(failing, wire.Destination.Blocked) {
		s.note(`For an unconfirmed or unsubscribed address, "feedme destinations confirm NAME%s" mails the link again.`, as)
	}
}

func (s *session) filterStatus(model wire.Model) {
	s.field("Last 30 days", fmt.Sprintf("%d delivered, %d held, %s",
		model.Delivered, model.Held, text.Plural(model.Duplicates, "duplicate")))
	if model.Shadow > 0 {
		s.field("Shadow mode", fmt.Sprintf("%d of the delivered would have been held", model.Shadow))
	}
	s.field("Ratings", fmt.Sprintf("%d up, %d down", model.Ratings.Up, model.Ratings.Down))
	if model.Examples > 0 {
		s.field("Examples", fmt.Sprint(model.Examples))
	}
	s.field("Miss budget", percent(model.MissBudget))
	switch {
	case model.WarmUp.Done:
		s.field("Threshold", text.Percent(model.Threshold, 1))
	case model.WarmUp.NeedsTeaching():
		s.field("Warm-up", model.WarmUp.Summary+` Try "feedme teach".`)
	default:
		s.field("Warm-up", model.WarmUp.Summary)
	}
	s.field("Missed", model.Summary)
	if model.ExpectedMisses != nil {
		expected := text.Percent(*model.ExpectedMisses, 1)
		s.field("Expected", expected+" missed, by the model's own estimate, which is no measurement")
	}
	s.field("Known misses", text.Plural(model.HeldAndLiked, "held alert")+" that you liked")
	if model.Meaning != "ready" {
		s.field("Meaning", "the sentence model is "+model.Meaning+", so alerts are judged by their words")
	}
	s.field("Counts for", strongest(model.For))
	s.field("Against", strongest(model.Against))
}

func strongest(influences []wire.Influence) (labels []string) {
	for _, influence := range influences[:min(len(influences), 5)] {
		labels = append(labels, fmt.Sprintf("%s (%s)", influence.Label, influence.Kind))
	}
	return labels
}

func percent(share float64) string { return fmt.Sprintf("%.3g%%", 100*share) }
