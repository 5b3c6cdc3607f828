package web

import (
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// removal is what the form that deletes a user must ask about.
type removal struct {
	// Secrets names those that the user may hold.
	wire.Secrets
	// Successors are the people to choose an admin from, if the user is the last one.
	Successors []wire.User
	// Invited names those who cannot be chosen, since they have never signed in.
	Invited []string
}

func (v *visit) removalOf(id string, channel bool) (removal, error) {
	if channel {
		return removal{}, nil // its secrets go with it
	}
	secrets, err := v.svc.Accounts.Secrets(v.ctx, v.caller, "", id)
	if err != nil {
		return removal{}, err
	}
	form := removal{Secrets: secrets}
	if id != v.Person().ID || !v.Person().Admin {
		return form, nil
	}
	users, err := v.svc.Accounts.Users(v.ctx, v.caller, "")
	if err != nil {
		return removal{}, err
	}
	for _, user := range users {
		switch {
		case user.Channel || user.ID == id:
		case user.Invited:
			form.Invited = append(form.Invited, user.Name)
		case user.Admin:
			return removal{Secrets: secrets}, nil
		default:
			form.Successors = append(form.Successors, user)
		}
	}
	return form, nil
}

func (v *visit) deleteAccount() error { return v.deleteUser(v.User.ID, v.User.Name) }

func (v *visit) removeMember() error {
	view, err := v.editedTeam()
	if err != nil {
		return err
	}
	return v.deleteUser(view.Member.ID, view.Member.Name)
}

func (v *visit) deleteUser(id, name string) error {
	if !strings.EqualFold(v.field("confirm"), name) {
		return domain.ErrInvalid.Errorf("nothing was deleted; type “%s” to confirm", name)
	}
	request := wire.Removal{Successor: v.field("successor"), ReplaceTokens: v.checked("replace_tokens")}
	removed, err := v.svc.Accounts.DeleteUser(v.ctx, v.caller, "", id, request)
	if err != nil {
		return err
	}
	v.Root = "/" // the user may be the channel that was acted for
	if id != v.Person().ID {
		return v.doneWith("team", name+" is removed, and their data is being erased.", removed)
	}
	v.setCookie(sessionCookie, "", -time.Second)
	return v.doneWith("deleted", "", removed)
}

// deletedPage is only for someone who has just deleted their account.
func (v *visit) deletedPage() error {
	removed := resultOf[wire.Removed](v)
	if removed == nil {
		return v.done("", "")
	}
	return v.render("deleted", "Your account is deleted", removed)
}

func (v *visit) replaceSecrets() error {
	replaced, err := v.svc.Accounts.ReplaceSecrets(v.ctx, v.caller, "", v.id())
	if err != nil {
		return err
	}
	return v.doneWith("team", "The channel's secrets are replaced.", wire.Removed{Secrets: replaced, Replaced: true})
}

func (v *visit) keepSecrets() error {
	change := wire.UserChange{KeepSecrets: true}
	if _, err := v.svc.Accounts.ChangeUser(v.ctx, v.caller, "", v.id(), change); err != nil {
		return err
	}
	return v.done("team", "The channel keeps its secrets.")
}
