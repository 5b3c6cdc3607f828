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

// History must outlast the wait for a weekly digest.
const (
	minHistoryDays = 14
	maxHistoryDays = 3650
)

func teamView(t domain.Team) wire.Team { return wire.Team(t) }

func newTeam(id, name string) domain.Team {
	return domain.Team{ID: id, Name: name, Judge: domain.JudgeFeedMe, HistoryDays: domain.DefaultHistoryDays}
}

// teamOf returns the team that a request is about: a user's own, or the one that the operator names by
// id or name. The default team is made when it is first needed.
func (s *Service) teamOf(ctx context.Context, caller Caller, named string) (domain.Team, error) {
	missing := domain.ErrNotFound.Errorf("there is no team %q; check the id", named)
	if !caller.Operator {
		if named != "" && named != caller.User.Team {
			return domain.Team{}, missing
		}
		return s.store.Team(ctx, caller.User.Team)
	}
	named = cmp.Or(named, domain.DefaultTeam)
	team, err := s.store.Team(ctx, named)
	if !errors.Is(err, domain.ErrNotFound) {
		return team, err
	}
	if named == domain.DefaultTeam {
		team = newTeam(domain.DefaultTeam, "Default")
		if err := s.store.CreateTeam(ctx, team); !errors.Is(err, domain.ErrExists) {
			return team, err
		}
		return team, nil
	}
	teams, err := s.store.Teams(ctx)
	teams = slices.DeleteFunc(teams, func(t domain.Team) bool { return !strings.EqualFold(t.Name, named) })
	if len(teams) != 1 {
		return domain.Team{}, cmp.Or(err, missing)
	}
	return teams[0], nil
}

var errNotAdmin = domain.ErrForbidden.Errorf("this needs the operator's token or an admin's")

// administered is teamOf for what only the operator and the team's admins may do.
func (s *Service) administered(ctx context.Context, caller Caller, named string) (domain.Team, error) {
	if !caller.Operator && !caller.User.Admin {
		return domain.Team{}, errNotAdmin
	}
	return s.teamOf(ctx, caller, named)
}

// CreateTeam makes a team, for the operator.
func (s *Service) CreateTeam(ctx context.Context, request wire.Named) (wire.Team, error) {
	name, err := cleanName(request.Name, "the team a name")
	if err != nil {
		return wire.Team{}, err
	}
	team := newTeam(domain.RandomID(8), name)
	return teamView(team), s.store.CreateTeam(ctx, team)
}

// Teams lists every team, for the operator.
func (s *Service) Teams(ctx context.Context) ([]wire.Team, error) {
	teams, err := s.store.Teams(ctx)
	return views(teams, teamView), err
}

// Team returns the caller's team, or any for the operator.
func (s *Service) Team(ctx context.Context, caller Caller, id string) (wire.Team, error) {
	team, err := s.teamOf(ctx, caller, id)
	return teamView(team), err
}

// ChangeTeam changes a team's settings.
func (s *Service) ChangeTeam(ctx context.Context, caller Caller, id string, change wire.TeamChange) (wire.Team, error) {
	team, err := s.administered(ctx, caller, id)
	if err != nil {
		return wire.Team{}, err
	}
	team, err = s.store.UpdateTeam(ctx, team.ID, func(t *domain.Team) error {
		set(&t.Judge, change.Judge)
		set(&t.HistoryDays, change.HistoryDays)
		if !slices.Contains([]domain.Judge{domain.JudgeFeedMe, domain.JudgeNB, domain.JudgePNB, domain.JudgeCNB}, t.Judge) {
			return domain.ErrInvalid.Errorf("judge must be feedme, nb, pnb or cnb")
		}
		if t.HistoryDays < minHistoryDays || t.HistoryDays > maxHistoryDays {
			return domain.ErrInvalid.Errorf("history_days must be from %d to %d", minHistoryDays, maxHistoryDays)
		}
		return setName(&t.Name, change.Name, "the team a name")
	})
	return teamView(team), err
}

// DeleteTeam removes a team that has no users, with its inboxes, for the operator.
func (s *Service) DeleteTeam(ctx context.Context, id string) error {
	team, err := s.teamOf(ctx, Caller{Operator: true}, id)
	if err != nil {
		return err
	}
	names, err := s.store.UserNames(ctx, team.ID)
	if err != nil {
		return err
	}
	if len(names) > 0 {
		return domain.ErrInvalid.Errorf("the team still has users (%d); delete them first", len(names))
	}
	sources, err := s.store.Sources(ctx, team.ID)
	if err != nil {
		return err
	}
	for _, source := range sources {
		if err := s.dropSource(ctx, source); err != nil {
			return err
		}
	}
	return s.store.DeleteTeam(ctx, team.ID)
}
