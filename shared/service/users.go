package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
)

// User is a person or a shared channel, as teammates see them.
type User struct {
	ID       string    `json:"id"`
	Name     string    `json:"name"`
	Team     string    `json:"team"`
	Admin    bool      `json:"admin"`
	Channel  bool      `json:"channel"`
	Managers []string  `json:"managers,omitempty"`
	Invited  bool      `json:"invited,omitempty" doc:"Has not signed in yet."`
	Created  time.Time `json:"created"`

	Token     string `json:"token,omitempty" doc:"A first API token. Shown only when the user is created."`
	SignInURL string `json:"signin_url,omitempty" doc:"Shown only when the user is invited."`
}

// NewUser asks for a user.
type NewUser struct {
	Name     string   `json:"name"`
	Team     string   `json:"team,omitempty" maxLength:"100" doc:"For the operator. The default team if absent."`
	Admin    bool     `json:"admin,omitempty" doc:"May invite and remove users, and manages every shared channel."`
	Invite   bool     `json:"invite,omitempty" doc:"Answer with a sign-in link in place of a token."`
	Channel  bool     `json:"channel,omitempty" doc:"A shared channel, which has no token: managers act for it with the FeedMe-As header."`
	Managers []string `json:"managers,omitempty" doc:"Names or ids of a channel's managers."`
}

// UserChange changes the fields that it has.
type UserChange struct {
	Name     *string   `json:"name,omitempty"`
	Admin    *bool     `json:"admin,omitempty"`
	Managers *[]string `json:"managers,omitempty"`
}

func userView(u domain.User) User {
	return User{ID: u.ID, Name: u.Name, Team: u.Team, Admin: u.Admin, Channel: u.Channel, Managers: u.Managers, Invited: u.Invited, Created: u.Created}
}

// userID finds a user by id or name among a team's.
func userID(names map[string]string, named string) (string, error) {
	if _, ok := names[named]; ok {
		return named, nil
	}
	for id, name := range names {
		if strings.EqualFold(name, strings.TrimSpace(named)) {
			return id, nil
		}
	}
	return "", domain.ErrNotFound.Errorf("the team has no user %q; check the name or id", named)
}

func (s *Service) findUser(ctx context.Context, team, named string) (domain.User, error) {
	names, err := s.store.UserNames(ctx, team)
	if err != nil {
		return domain.User{}, err
	}
	id, err := userID(names, named)
	if err != nil {
		return domain.User{}, err
	}
	return s.store.User(ctx, team, id)
}

// setManagers gives a channel the named managers.
func (s *Service) setManagers(ctx context.Context, user *domain.User, managers []string) error {
	switch {
	case user.Channel && user.Admin:
		return domain.ErrInvalid.Errorf("a shared channel cannot be an admin")
	case !user.Channel && len(managers) > 0:
		return domain.ErrInvalid.Errorf("only a shared channel has managers")
	}
	names, err := s.store.UserNames(ctx, user.Team)
	if err != nil {
		return err
	}
	var ids []string
	for _, named := range managers {
		id, err := userID(names, named)
		if err != nil && !slices.Contains(user.Managers, named) { // a manager may have left the team since
			return err
		}
		if err == nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	user.Managers = ids
	return nil
}

// EnsureFirstUser makes an admin if the default team has no users, and reports whether it did.
func (s *Service) EnsureFirstUser(ctx context.Context, name string) (bool, error) {
	names, err := s.store.UserNames(ctx, domain.DefaultTeam)
	if err != nil || len(names) > 0 {
		return false, err
	}
	_, err = s.createUser(ctx, Caller{Operator: true}, NewUser{Name: name, Admin: true, Invite: true})
	if errors.Is(err, domain.ErrExists) {
		return false, nil
	}
	return err == nil, err
}

func (s *Service) createUser(ctx context.Context, caller Caller, request NewUser) (domain.User, error) {
	team, err := s.administered(ctx, caller, request.Team)
	if err != nil {
		return domain.User{}, err
	}
	user := domain.User{
		Team: team.ID, Admin: request.Admin, Channel: request.Channel, Invited: request.Invite && !request.Channel,
		Created: s.Now(), Settings: domain.DefaultSettings(),
	}
	if !caller.Operator {
		user.Settings.TimeZone = caller.User.Settings.TimeZone
	}
	if err := cmp.Or(setName(&user.Name, &request.Name, "the user a name"), s.setManagers(ctx, &user, request.Managers)); err != nil {
		return domain.User{}, err
	}
	return s.store.CreateUser(ctx, user)
}

// CreateUser adds a person or a shared channel to a team.
func (s *Service) CreateUser(ctx context.Context, caller Caller, request NewUser) (User, error) {
	user, err := s.createUser(ctx, caller, request)
	view := userView(user)
	if err != nil || user.Channel {
		return view, err
	}
	if request.Invite {
		link, err := s.SignInLink(ctx, caller, SignInRequest{User: user.ID, Team: user.Team})
		view.SignInURL = link.URL
		return view, err
	}
	token, err := s.CreateToken(ctx, user, Named{"First token"})
	view.Token = token.Token
	return view, err
}

// Users lists a team's users, by name.
func (s *Service) Users(ctx context.Context, caller Caller, teamID string) ([]User, error) {
	team, err := s.teamOf(ctx, caller, teamID)
	if err != nil {
		return nil, err
	}
	users, err := s.store.Users(ctx, team.ID)
	slices.SortFunc(users, func(a, b domain.User) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return views(users, userView), err
}

// Channels lists the shared channels that a user manages.
func (s *Service) Channels(ctx context.Context, user domain.User) ([]User, error) {
	users, err := s.store.Users(ctx, user.Team)
	return views(slices.DeleteFunc(users, func(other domain.User) bool { return !user.Manages(other) }), userView), err
}

// controlled finds a user whom the caller may change or delete: anyone for the operator and admins, and
// for others themselves and the channels that they manage.
func (s *Service) controlled(ctx context.Context, caller Caller, teamID, named string) (domain.User, error) {
	team, err := s.teamOf(ctx, caller, teamID)
	if err != nil {
		return domain.User{}, err
	}
	user, err := s.findUser(ctx, team.ID, named)
	if err == nil && !caller.Operator && !caller.User.Admin && caller.User.ID != user.ID && !caller.User.Manages(user) {
		err = errNotAdmin
	}
	return user, err
}

// ChangeUser renames a user, or changes who is an admin or manages a channel.
func (s *Service) ChangeUser(ctx context.Context, caller Caller, team, named string, change UserChange) (User, error) {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return User{}, err
	}
	if change.Admin != nil && !caller.Operator && !caller.User.Admin {
		return User{}, errNotAdmin
	}
	user, err = s.store.UpdateUser(ctx, user.Team, user.ID, func(u *domain.User) error {
		managers := u.Managers
		set(&managers, change.Managers)
		set(&u.Admin, change.Admin)
		return cmp.Or(setName(&u.Name, change.Name, "the user a name"), s.setManagers(ctx, u, managers))
	})
	return userView(user), err
}

// DeleteUser voids a user's tokens and links at once. The train step then takes their ratings out of the
// team's counts and erases their data.
func (s *Service) DeleteUser(ctx context.Context, caller Caller, team, named string) error {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return err
	}
	return s.jobs.Commit(ctx, s.train.ErasureJobs(user), func(filed []domain.Job) error {
		return s.store.DeleteUser(ctx, user.Team, user.ID, filed...)
	})
}
