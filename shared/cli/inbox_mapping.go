package cli

import (
	"cmp"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type inboxesRefused struct {
	oneInbox
	Accept  bool `xor:"fate" help:"Take it in, now that the inbox has a mapping that reads it."`
	Discard bool `xor:"fate" help:"Forget it, so that the inbox no longer counts as failing."`
}

func (c inboxesRefused) Run(s *session) error {
	inbox, err := inboxes.find(s, c.Inbox)
	if err != nil {
		return err
	}
	if c.Discard {
		if err := s.api.DiscardRefused(s.ctx, inbox.ID); err != nil {
			return err
		}
		return s.confirm("%s holds no refused request now.", inbox.Name)
	}
	if c.Accept {
		pushed, err := s.api.AcceptRefused(s.ctx, inbox.ID)
		if err != nil {
			return err
		}
		return report(s, pushed, func(pushed wire.Pushed) { s.say("Took in %s.", text.Plural(pushed.Accepted, "alert")) })
	}
	refused, err := s.api.LastRefused(s.ctx, inbox.ID)
	if err != nil {
		return err
	}
	return report(s, refused, func(refused domain.RefusedPush) {
		s.field("Refused", cell(refused.Time))
		s.field("Cause", refused.Cause)
		s.field("Body", refused.Body)
	})
}

type inboxesMap struct {
	oneInbox
	Title   *string `placeholder:"EXPRESSION" help:"The alert's title, such as body.job.name."`
	Summary *string `placeholder:"EXPRESSION" help:"Its summary."`
	URL     *string `placeholder:"EXPRESSION" help:"Its link."`
	ID      *string `placeholder:"EXPRESSION" help:"Its id, so that a repeat is ignored."`
	Clear   bool    `help:"Forget the saved expressions."`
	DryRun  bool    `help:"Only show what they make of the last refused request."`
}

// over returns the saved mapping as the flags change it.
func (c inboxesMap) over(mapping domain.Mapping) domain.Mapping {
	if c.Clear {
		mapping = domain.Mapping{}
	}
	return domain.Mapping{
		Title:   *cmp.Or(c.Title, &mapping.Title),
		Summary: *cmp.Or(c.Summary, &mapping.Summary),
		URL:     *cmp.Or(c.URL, &mapping.URL),
		ID:      *cmp.Or(c.ID, &mapping.ID),
	}
}

func (c inboxesMap) Run(s *session) error {
	inbox, err := inboxes.find(s, c.Inbox)
	if err != nil {
		return err
	}
	mapping := c.over(inbox.Mapping)
	if c.DryRun {
		trial, err := s.api.TryMapping(s.ctx, inbox.ID, mapping)
		if err != nil {
			return err
		}
		s.warnOfMapping(trial)
		const columns = "ID\tTITLE*\tLINK*\tSUMMARY*"
		return showTable(s, trial.Items, "It makes no alert.", columns, func(a wire.PushedAlert) []any {
			return []any{a.ID, a.Title, a.URL, a.Summary}
		})
	}
	inbox, err = s.api.ChangeInbox(s.ctx, inbox.ID, wire.InboxChange{Mapping: &mapping})
	if err != nil {
		return err
	}
	if trial, err := s.api.TryMapping(s.ctx, inbox.ID, mapping); err == nil { // there may be no request to try it on
		s.warnOfMapping(trial)
		s.note(`The refused request still waits. "feedme inboxes refused %s --accept" takes it in.`, inbox.ID)
	}
	return report(s, inbox, func(inbox wire.Inbox) {
		s.field("Inbox", inbox.Name)
		s.field("Title", inbox.Mapping.Title)
		s.field("Summary", inbox.Mapping.Summary)
		s.field("Link", inbox.Mapping.URL)
		s.field("Id", inbox.Mapping.ID)
	})
}

func (s *session) warnOfMapping(trial wire.MappingTrial) {
	for _, warning := range trial.Warnings {
		s.note("%s", warning)
	}
}
