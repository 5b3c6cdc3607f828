package web

import (
	"cmp"
	"errors"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type inboxView struct {
	wire.Inbox
	// Manages is set if the user may change the inbox. Only then is the rest filled in.
	Manages bool
	Refused *domain.RefusedPush
	// Draft is the mapping in the form. Tried is what it makes of the refused request, or else Mistake says why not.
	Draft   domain.Mapping
	Tried   wire.MappingTrial
	Mistake string
}

func (v *visit) inboxPage() error {
	inboxes, err := v.svc.Inboxes.List(v.ctx, v.User)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(inboxes, func(inbox wire.Inbox) bool { return inbox.ID == v.id() })
	if i < 0 {
		return domain.ErrNotFound
	}
	view := inboxView{Inbox: inboxes[i], Draft: inboxes[i].Mapping}
	if made := resultOf[wire.Inbox](v); made != nil && made.ID == view.ID {
		view.Inbox = *made // with its new token and secret
	}
	view.Manages, err = v.svc.Inboxes.Manages(v.ctx, v.User, view.ID)
	if err != nil {
		return err
	}
	if view.Manages {
		if err := v.tryMapping(&view); err != nil {
			return err
		}
	}
	return v.render("inbox", view.Name, view)
}

func (v *visit) typedMapping() domain.Mapping {
	return domain.Mapping{Title: v.field("title"), Summary: v.field("summary"), URL: v.field("url"), ID: v.field("key")}
}

// tryMapping adds the last refused request, and what the mapping in the form makes of it.
func (v *visit) tryMapping(view *inboxView) error {
	if v.r.Form.Has("title") {
		view.Draft = v.typedMapping()
	}
	refused, err := v.svc.Inboxes.LastRefused(v.ctx, v.User, view.ID)
	if errors.Is(err, domain.ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	view.Refused = &refused
	if view.Draft == (domain.Mapping{}) {
		return nil
	}
	view.Tried, err = v.svc.Inboxes.TryMapping(v.ctx, v.User, view.ID, view.Draft)
	if _, isRefusal := domain.RefusalOf(err); isRefusal {
		view.Mistake = sentence(err.Error())
		return nil
	}
	return err
}

func (v *visit) saveMapping() error {
	change := wire.InboxChange{Mapping: new(v.typedMapping())}
	if _, err := v.svc.Inboxes.Change(v.ctx, v.User, v.id(), change); err != nil {
		return err
	}
	return v.done("inboxes/"+v.id()+"#tried", "Saved. It applies to what is pushed from now on.")
}

func (v *visit) acceptRefused() error {
	pushed, err := v.svc.Inboxes.AcceptRefused(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.done("inboxes/"+v.id(), "Took in "+text.Plural(pushed.Accepted, "alert")+".")
}

func (v *visit) discardRefused() error {
	if err := v.svc.Inboxes.DiscardRefused(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("inboxes/"+v.id(), "The refused request is discarded.")
}

// createInbox also follows it, as whoever makes one in the pages expects.
func (v *visit) createInbox() error {
	inbox, err := v.svc.Inboxes.Create(v.ctx, v.User, wire.Named{Name: v.field("inbox")})
	if err != nil {
		return err
	}
	if _, err := v.svc.Feeds.Subscribe(v.ctx, v.User, wire.NewSubscription{Source: inbox.ID}); err != nil {
		// Nobody would ever see its token, and it would keep the name from a second try.
		return cmp.Or(v.svc.Inboxes.Delete(v.ctx, v.User, inbox.ID), err)
	}
	return v.doneWith("inboxes/"+inbox.ID, "", inbox)
}

func (v *visit) renameInbox() error {
	if _, err := v.svc.Inboxes.Change(v.ctx, v.User, v.id(), wire.InboxChange{Name: new(v.field("name"))}); err != nil {
		return err
	}
	return v.done("inboxes/"+v.id(), "Saved.")
}

func (v *visit) replaceInboxToken() error {
	inbox, err := v.svc.Inboxes.ReplaceToken(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.doneWith("inboxes/"+inbox.ID, "", inbox)
}

func (v *visit) deleteInbox() error {
	if err := v.svc.Inboxes.Delete(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("sources", "The inbox is deleted. Its alerts stay in the history.")
}
