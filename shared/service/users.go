package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

func userView(u domain.User) wire.User {
	return wire.User{ID: u.ID, Name: u.Name, Team: u.Team, Admin: u.Admin, Channel: u.Channel, Managers: u.Managers, Invited: u.Invited, Created: u.Created}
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
	_, err = s.createUser(ctx, Caller{Operator: true}, wire.NewUser{Name: name, Admin: true, Invite: true})
	if errors.Is(err, domain.ErrExists) {
		return false, nil
	}
	return err == nil, err
}

func (s *Service) createUser(ctx context.Context, caller Caller, request wire.NewUser) (domain.User, error) {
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
func (s *Service) CreateUser(ctx context.Context, caller Caller, request wire.NewUser) (wire.User, error) {
	user, err := s.createUser(ctx, caller, request)
	view := userView(user)
	if err != nil || user.Channel {
		return view, err
	}
	if request.Invite {
		link, err := s.SignInLink(ctx, caller, wire.SignInRequest{User: user.ID, Team: user.Team})
		view.SignInURL = link.URL
		return view, err
	}
	token, err := s.CreateToken(ctx, user, wire.Named{Name: "First token"})
	view.Token = token.Token
	return view, err
}

// Users lists a team's users, by name.
func (s *Service) Users(ctx context.Context, caller Caller, teamID string) ([]wire.User, error) {
	team, err := s.teamOf(ctx, caller, teamID)
	if err != nil {
		return nil, err
	}
	users, err := s.store.Users(ctx, team.ID)
	slices.SortFunc(users, func(a, b domain.User) int { return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return views(users, userView), err
}

// Channels lists the shared channels that a user manages.
func (s *Service) Channels(ctx context.Context, user domain.User) ([]wire.User, error) {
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
func (s *Service) ChangeUser(ctx context.Context, caller Caller, team, named string, change wire.UserChange) (wire.User, error) {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return wire.User{}, err
	}
	if change.Admin != nil && !caller.Operator && !caller.User.Admin {
		return wire.User{}, errNotAdmin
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
