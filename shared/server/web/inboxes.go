package web

import (
	"cmp"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

func (v *visit) inboxPage() error {
	inboxes, err := v.svc.Inboxes(v.ctx, v.User)
	i := slices.IndexFunc(inboxes, func(inbox wire.Inbox) bool { return inbox.ID == v.id() })
	if i < 0 {
		return cmp.Or[error](err, domain.ErrNotFound)
	}
	inbox := inboxes[i]
	if made := resultOf[wire.Inbox](v); made != nil && made.ID == inbox.ID {
		inbox = *made // with its new token and secret
	}
	return v.render("inbox", inbox.Name, inbox)
}

// createInbox also follows it, as whoever makes one in the pages expects.
func (v *visit) createInbox() error {
	inbox, err := v.svc.CreateInbox(v.ctx, v.User, wire.Named{Name: v.field("inbox")})
	if err != nil {
		return err
	}
	if _, err := v.svc.Subscribe(v.ctx, v.User, wire.NewSubscription{Source: inbox.ID}); err != nil {
		return err
	}
	return v.doneWith("inboxes/"+inbox.ID, "", inbox)
}

func (v *visit) renameInbox() error {
	if _, err := v.svc.RenameInbox(v.ctx, v.User, v.id(), wire.Named{Name: v.field("name")}); err != nil {
		return err
	}
	return v.done("inboxes/"+v.id(), "Saved.")
}

func (v *visit) replaceInboxToken() error {
	inbox, err := v.svc.ReplaceInboxToken(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.doneWith("inboxes/"+inbox.ID, "", inbox)
}

func (v *visit) deleteInbox() error {
	if err := v.svc.DeleteInbox(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("sources", "The inbox is deleted. Its alerts stay in the history.")
}
