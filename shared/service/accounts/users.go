package accounts

import (
	"context"
	"errors"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// EnsureFirstUser makes an admin if the default team has no users, and reports whether it did.
func (s *Service) EnsureFirstUser(ctx context.Context, name string) (bool, error) {
	names, err := s.Store.UserNames(ctx, domain.DefaultTeam)
	if err != nil || len(names) > 0 {
		return false, err
	}
	_, err = s.createUser(ctx, auth.Caller{Operator: true}, wire.NewUser{Name: name, Admin: true, Invite: true})
	if errors.Is(err, domain.ErrExists) {
		return false, nil
	}
	return err == nil, err
}

// CreateUser adds a person or a shared channel to a team. An admin gets an invitation to pass on and never a
// token, with which they could go on reading the person's private feeds.
func (s *Service) CreateUser(ctx context.Context, caller auth.Caller, request wire.NewUser) (wire.User, error) {
	if !caller.Operator {
		request.Invite = true
		if request.Channel && request.Managers == nil {
			request.Managers = []string{caller.User.ID}
		}
	}
	user, err := s.createUser(ctx, caller, request)
	if err != nil {
		return wire.User{}, err
	}
	view := UserView(user)
	switch {
	case user.Channel:
		return view, nil
	case user.Invited:
		link, err := s.issueLink(ctx, caller, user)
		view.SignInURL = link.URL
		return view, err
	default:
		token, err := s.CreateToken(ctx, user, wire.Named{Name: "First token"})
		view.Token = token.Token
		return view, err
	}
}

func (s *Service) createUser(ctx context.Context, caller auth.Caller, request wire.NewUser) (domain.User, error) {
	team, err := s.administered(ctx, caller, request.Team)
	if err != nil {
		return domain.User{}, err
	}
	user := domain.User{
		Team:     team.ID,
		Admin:    request.Admin,
		Channel:  request.Channel,
		Invited:  request.Invite && !request.Channel,
		Created:  s.Now(),
		Actor:    caller.Actor(),
		Settings: domain.DefaultSettings(),
	}
	if !caller.Operator {
		user.Settings.TimeZone = caller.User.Settings.TimeZone
	}
	user.Name, err = edit.CleanName(request.Name, nameWanted(user))
	if err != nil {
		return domain.User{}, err
	}
	if err := s.setManagers(ctx, &user, request.Managers); err != nil {
		return domain.User{}, err
	}
	return s.Store.CreateUser(ctx, user)
}

// Users lists a team's users, by name. A shared channel comes with its state, since nobody signs in as it and
// would see that it is failing.
func (s *Service) Users(ctx context.Context, caller auth.Caller, teamID string) ([]wire.User, error) {
	team, err := s.TeamOf(ctx, caller, teamID)
	if err != nil {
		return nil, err
	}
	users, err := s.Store.Users(ctx, team.ID)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(users, func(a, b domain.User) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	listed := listing.Map(users, UserView)
	for i, user := range users {
		if !user.Channel {
			continue
		}
		listed[i].State, err = s.worstDestinationState(ctx, user)
		if err != nil {
			return nil, err
		}
	}
	return listed, nil
}

// worstDestinationState is empty for a user without destinations.
func (s *Service) worstDestinationState(ctx context.Context, user domain.User) (string, error) {
	destinations, err := s.Destinations.List(ctx, user)
	if err != nil {
		return "", err
	}
	worstFirst := []string{
		wire.StatePaused, wire.StateFailing, wire.StateUnsubscribed, wire.StateUnconfirmed,
		wire.StateUntested, wire.StateOK,
	}
	for _, state := range worstFirst {
		if slices.ContainsFunc(destinations, func(d wire.Destination) bool { return d.State == state }) {
			return state, nil
		}
	}
	return "", nil
}

// Channels lists the shared channels that a user manages.
func (s *Service) Channels(ctx context.Context, user domain.User) ([]wire.User, error) {
	users, err := s.Store.Users(ctx, user.Team)
	managed := slices.DeleteFunc(users, func(other domain.User) bool { return !user.Manages(other) })
	return listing.Map(managed, UserView), err
}

// ChangeUser renames a user, or changes who is an admin, or who manages or may read a channel.
func (s *Service) ChangeUser(
	ctx context.Context, caller auth.Caller, team, named string, change wire.UserChange,
) (wire.User, error) {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return wire.User{}, err
	}
	if change.Admin != nil && !caller.Administers() {
		return wire.User{}, errNotAdmin(caller)
	}
	apply := func(u *domain.User) error {
		if err := edit.SetName(&u.Name, change.Name, nameWanted(*u)); err != nil {
			return err
		}
		edit.Set(&u.Admin, change.Admin)
		edit.Set(&u.Open, change.Open)
		if change.KeepSecrets {
			u.SecretsExposed = false
		}
		managers := u.Managers
		edit.Set(&managers, change.Managers)
		return s.setManagers(ctx, u, managers)
	}
	changed := user
	if err := apply(&changed); err != nil {
		return wire.User{}, err
	}
	if user.Admin && !changed.Admin && !caller.Operator {
		changed, err = s.Store.DemoteAdmin(ctx, user, apply)
	} else {
		changed, err = s.Store.UpdateUser(ctx, user, apply)
	}
	if err != nil {
		return wire.User{}, err
	}
	if err := s.noteLostAccess(ctx, user, changed); err != nil {
		return wire.User{}, err
	}
	changed, err = s.Store.User(ctx, user.Team, user.ID) // it may have just been marked
	return UserView(changed), err
}

// setManagers gives a channel the named managers.
func (s *Service) setManagers(ctx context.Context, user *domain.User, managers []string) error {
	switch {
	case user.Channel && user.Admin:
		return domain.ErrInvalid.Errorf("a shared channel cannot be an admin")
	case !user.Channel && user.Open:
		return domain.ErrInvalid.Errorf("only a shared channel's history can be opened to the team")
	case !user.Channel && len(managers) > 0:
		return domain.ErrInvalid.Errorf("only a shared channel has managers")
	}
	names, err := s.Store.UserNames(ctx, user.Team)
	if err != nil {
		return err
	}
	var ids []string
	for _, named := range managers {
		id, err := userID(names, named)
		if err != nil && slices.Contains(user.Managers, named) {
			continue // a manager who has left the team since
		}
		if err != nil {
			return err
		}
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	user.Managers = ids
	return nil
}

// controlled finds a user whom the caller may change: anyone for the operator and admins, and for others
// themselves and the channels that they manage. The caller is that user's Actor.
func (s *Service) controlled(ctx context.Context, caller auth.Caller, teamID, named string) (domain.User, error) {
	team, err := s.TeamOf(ctx, caller, teamID)
	if err != nil {
		return domain.User{}, err
	}
	user, err := s.findUser(ctx, team.ID, named)
	if err != nil {
		return domain.User{}, err
	}
	user.Actor = caller.Actor()
	if caller.Administers() || caller.User.ID == user.ID || caller.User.Manages(user) {
		return user, nil
	}
	return domain.User{}, errNotAdmin(caller)
}

func (s *Service) findUser(ctx context.Context, team, named string) (domain.User, error) {
	names, err := s.Store.UserNames(ctx, team)
	if err != nil {
		return domain.User{}, err
	}
	id, err := userID(names, named)
	if err != nil {
		return domain.User{}, err
	}
	return s.Store.User(ctx, team, id)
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

// UserView shows a user as teammates may see them.
func UserView(u domain.User) wire.User {
	return wire.User{
		ID:       u.ID,
		Name:     u.Name,
		Team:     u.Team,
		Admin:    u.Admin,
		Channel:  u.Channel,
		Managers: u.Managers,
		Open:     u.Open,
		Invited:  u.Invited,
		Linked:   u.Linked(),
		Created:  u.Created,

		SecretsExposed: u.SecretsExposed,
	}
}

// nameWanted is what the refusal of a name asks for.
func nameWanted(user domain.User) string {
	if user.Channel {
		return "the channel a name"
	}
	return "the user a name"
}
