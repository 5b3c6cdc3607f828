package store

import (
	"context"
	"errors"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

var teamList = partition(directory, "teams")

func teamKey(id string) table.Key { return one(id, "team") }

// CreateTeam adds a team. It returns domain.ErrExists if the id is taken.
func (s *Store) CreateTeam(ctx context.Context, team domain.Team) error {
	if err := s.finishErasing(ctx, team.ID); err != nil {
		return err
	}
	err := s.commit(ctx, putIf(table.Absent, teamKey(team.ID), team), put(in(teamList, team.ID), team.ID))
	if errors.Is(err, ErrChanged) {
		return domain.ErrExists.Errorf("the team %s exists already", team.ID)
	}
	return err
}

// Team returns one team.
func (s *Store) Team(ctx context.Context, id string) (domain.Team, error) {
	team, err := get[domain.Team](ctx, s, teamKey(id), "team")
	return team.Value, err
}

// Teams returns every team, in order of id.
func (s *Store) Teams(ctx context.Context) ([]domain.Team, error) {
	ids, err := list[string](ctx, s, whole(teamList))
	if err != nil {
		return nil, err
	}
	found, err := getMap[string, domain.Team](ctx, s, table.Strong, ids, teamKey)
	teams := make([]domain.Team, 0, len(found))
	for _, id := range ids {
		if team, ok := found[id]; ok {
			teams = append(teams, team)
		}
	}
	return teams, err
}

// UpdateTeam changes a team. Change may be called more than once.
func (s *Store) UpdateTeam(ctx context.Context, id string, change func(*domain.Team) error) (domain.Team, error) {
	return update(ctx, s, teamKey(id), "team", change)
}
