package accounts

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/pipeline/erase"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/edit"
	"feedme/shared/service/internal/listing"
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

// TeamOf returns the team that a request is about: a user's own, or the one that the operator names by
// id or name. The default team is made when it is first needed.
func (s *Service) TeamOf(ctx context.Context, caller auth.Caller, named string) (domain.Team, error) {
	if !caller.Operator {
		if named != "" && named != caller.User.Team {
			return domain.Team{}, errNoTeam(named)
		}
		return s.Store.Team(ctx, caller.User.Team)
	}
	named = cmp.Or(named, domain.DefaultTeam)
	team, err := s.Store.Team(ctx, named)
	switch {
	case !errors.Is(err, domain.ErrNotFound):
		return team, err
	case named == domain.DefaultTeam:
		return s.createDefaultTeam(ctx)
	default:
		return s.teamByName(ctx, named)
	}
}

func (s *Service) createDefaultTeam(ctx context.Context) (domain.Team, error) {
	team := newTeam(domain.DefaultTeam, "Default")
	err := s.Store.CreateTeam(ctx, team)
	if errors.Is(err, domain.ErrExists) { // another request made it just now
		return team, nil
	}
	return team, err
}

func (s *Service) teamByName(ctx context.Context, name string) (domain.Team, error) {
	teams, err := s.Store.Teams(ctx)
	if err != nil {
		return domain.Team{}, err
	}
	teams = slices.DeleteFunc(teams, func(t domain.Team) bool { return !strings.EqualFold(t.Name, name) })
	if len(teams) != 1 {
		return domain.Team{}, errNoTeam(name)
	}
	return teams[0], nil
}

func errNoTeam(named string) error {
	return domain.ErrNotFound.Errorf("there is no team %q; check the id", named)
}

// errNotAdmin names the channel that the caller acts for, since an admin who does so may have forgotten it.
func errNotAdmin(caller auth.Caller) error {
	if caller.User.Channel {
		return domain.ErrForbidden.Errorf("this needs an admin, and you are acting for the channel %q", caller.User.Name)
	}
	return domain.ErrForbidden.Errorf("this needs the operator's token or an admin's")
}

// administered is TeamOf for what only the operator and the team's admins may do.
func (s *Service) administered(ctx context.Context, caller auth.Caller, named string) (domain.Team, error) {
	if !caller.Administers() {
		return domain.Team{}, errNotAdmin(caller)
	}
	return s.TeamOf(ctx, caller, named)
}

// CreateTeam makes a team, for the operator.
func (s *Service) CreateTeam(ctx context.Context, request wire.Named) (wire.Team, error) {
	name, err := edit.CleanName(request.Name, "the team a name")
	if err != nil {
		return wire.Team{}, err
	}
	team := newTeam(domain.RandomID(8), name)
	return teamView(team), s.Store.CreateTeam(ctx, team)
}

// Teams lists every team, for the operator.
func (s *Service) Teams(ctx context.Context) ([]wire.Team, error) {
	teams, err := s.Store.Teams(ctx)
	return listing.Map(teams, teamView), err
}

// Team returns the caller's team, or any for the operator.
func (s *Service) Team(ctx context.Context, caller auth.Caller, id string) (wire.Team, error) {
	team, err := s.TeamOf(ctx, caller, id)
	return teamView(team), err
}

// ChangeTeam changes a team's settings.
func (s *Service) ChangeTeam(
	ctx context.Context, caller auth.Caller, id string, change wire.TeamChange,
) (wire.Team, error) {
	team, err := s.administered(ctx, caller, id)
	if err != nil {
		return wire.Team{}, err
	}
	team, err = s.Store.UpdateTeam(ctx, team.ID, func(t *domain.Team) error {
		edit.Set(&t.Judge, change.Judge)
		edit.Set(&t.HistoryDays, change.HistoryDays)
		judges := []domain.Judge{domain.JudgeFeedMe, domain.JudgeNB, domain.JudgePNB, domain.JudgeCNB}
		if !slices.Contains(judges, t.Judge) {
			return domain.ErrInvalid.Errorf("judge must be feedme, nb, pnb or cnb")
		}
		if t.HistoryDays < minHistoryDays || t.HistoryDays > maxHistoryDays {
			return domain.ErrInvalid.Errorf("history_days must be from %d to %d", minHistoryDays, maxHistoryDays)
		}
		return edit.SetName(&t.Name, change.Name, "the team a name")
	})
	return teamView(team), err
}

// DeleteTeam removes a team that has no users, for the operator. Its inboxes stop at once, and the train step
// then erases all that is left of it.
func (s *Service) DeleteTeam(ctx context.Context, id string) error {
	team, err := s.TeamOf(ctx, auth.Caller{Operator: true}, id)
	if err != nil {
		return err
	}
	err = s.Jobs.Commit(ctx, erase.TeamJobs(team.ID, s.Now()), func(filed []domain.Job) error {
		return s.Store.DeleteTeam(ctx, team.ID, filed...)
	})
	if err != nil {
		return err
	}
	tokens, err := s.Store.TeamTokens(ctx, team.ID)
	if err != nil {
		return err
	}
	return s.Store.RevokeTokens(ctx, tokens...)
}
