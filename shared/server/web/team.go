package web

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

var judges = []choice{
	{Value: string(domain.JudgeFeedMe), Label: "All the evidence combined (recommended)"},
	{Value: string(domain.JudgeNB), Label: "Naive Bayes on the team’s ratings"},
	{Value: string(domain.JudgePNB), Label: "Personal naive Bayes"},
	{Value: string(domain.JudgeCNB), Label: "Collaborative naive Bayes"},
}

// member is a person or a channel, as the signed-in person sees them.
type member struct {
	wire.User
	// Editable says that the signed-in person may change the member.
	Editable bool
}

type teamView struct {
	wire.Team
	People, Channels []member
	Judges           []choice
	// Exposed inboxes have a token that went to someone who has left, and that the signed-in person may replace.
	Exposed []wire.Inbox
	// Replaced has the secrets that have just been made.
	Replaced wire.Secrets

	// Member is the one whose page this is.
	Member  member
	Removal removal
}

func (v *visit) team() (teamView, error) {
	team, err := v.svc.Accounts.Team(v.ctx, v.caller, "")
	if err != nil {
		return teamView{}, err
	}
	users, err := v.svc.Accounts.Users(v.ctx, v.caller, "")
	if err != nil {
		return teamView{}, err
	}
	view := teamView{Team: team, Judges: judges}
	me := v.Person()
	for _, user := range users {
		listed := member{User: user, Editable: me.Admin || me.ID == user.ID || slices.Contains(user.Managers, me.ID)}
		if user.Channel {
			view.Channels = append(view.Channels, listed)
		} else {
			view.People = append(view.People, listed)
		}
		if user.ID == v.id() {
			view.Member = listed
		}
	}
	return view, nil
}

func (v *visit) teamPage() error {
	view, err := v.team()
	if err != nil {
		return err
	}
	view.Exposed, err = v.svc.Inboxes.Exposed(v.ctx, v.Person())
	if err != nil {
		return err
	}
	if removed := resultOf[wire.Removed](v); removed != nil && removed.Replaced {
		view.Replaced = removed.Secrets
	}
	return v.render("team", "Team", view)
}

func (v *visit) saveTeam() error {
	days, err := v.number("history_days", "the days of history")
	if err != nil {
		return err
	}
	change := wire.TeamChange{
		Name:        v.edited("team"),
		Judge:       ifChanged(v, "judge", domain.Judge(v.field("judge"))),
		HistoryDays: ifChanged(v, "history_days", days),
	}
	if _, err := v.svc.Accounts.ChangeTeam(v.ctx, v.caller, "", change); err != nil {
		return err
	}
	return v.done("team", "Saved.")
}

func invitation(name, url string) secret {
	return secret{
		Title: "The invitation for " + name,
		Value: url,
		Hint:  "Send it to them privately. It works once, within 7 days, and replaces any earlier one.",
	}
}

func (v *visit) invite() error {
	request := wire.NewUser{Name: v.field("person"), Admin: v.checked("admin"), Invite: true}
	user, err := v.svc.Accounts.CreateUser(v.ctx, v.caller, request)
	if err != nil {
		return err
	}
	return v.doneWithSecret("team", invitation(user.Name, user.SignInURL))
}

func (v *visit) inviteAgain() error {
	link, err := v.svc.Accounts.SignInLink(v.ctx, v.caller, wire.SignInRequest{User: v.id()})
	if err != nil {
		return err
	}
	return v.doneWithSecret("team", invitation(link.User, link.URL))
}

func (v *visit) createChannel() error {
	channel, err := v.svc.Accounts.CreateUser(v.ctx, v.caller, wire.NewUser{Name: v.field("channel"), Channel: true})
	if err != nil {
		return err
	}
	const news = "The channel is made, and you manage it. Act for it to add its feeds and destination."
	return v.done("team/"+channel.ID, news)
}

// editedTeam is the team, seen from the page of a member whom the signed-in person may change.
func (v *visit) editedTeam() (teamView, error) {
	view, err := v.team()
	if err == nil && !view.Member.Editable {
		err = domain.ErrNotFound
	}
	return view, err
}

func (v *visit) memberPage() error {
	view, err := v.editedTeam()
	if err != nil {
		return err
	}
	view.Removal, err = v.removalOf(view.Member.ID, view.Member.Channel)
	if err != nil {
		return err
	}
	return v.render("member", view.Member.Name, view)
}

func (v *visit) saveMember() error {
	change := wire.UserChange{
		Name:     v.edited("name"),
		Admin:    ifChanged(v, "admin", v.checked("admin")),
		Managers: ifChanged(v, "managers", v.ticks("managers")),
		Open:     ifChanged(v, "open", v.checked("open")),
	}
	if _, err := v.svc.Accounts.ChangeUser(v.ctx, v.caller, "", v.id(), change); err != nil {
		return err
	}
	return v.done("team", "Saved.")
}
