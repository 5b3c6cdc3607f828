package classify

import (
	"context"

	lru "github.com/hashicorp/golang-lru/v2"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
	"feedme/shared/store"
)

// cachedModels holds the largest team's users. Models of the largest size then take about 70 MB.
const cachedModels = domain.MaxUsers + 56

// ModelCache keeps decoded models between batches. Each is kept under the version that the team's Fits gave for
// it, so one small read shows which are out of date. It is safe for concurrent use.
type ModelCache struct {
	teamCache *lru.Cache[string, versioned[domain.TeamModel]]
	userCache *lru.Cache[userRef, versioned[domain.UserModel]]
}

type userRef struct{ team, user string }

type versioned[T any] struct {
	version int64
	model   T
}

// NewModelCache returns an empty cache.
func NewModelCache() *ModelCache {
	// New fails only for a size that is not positive.
	teams, _ := lru.New[string, versioned[domain.TeamModel]](cachedModels)
	users, _ := lru.New[userRef, versioned[domain.UserModel]](cachedModels)
	return &ModelCache{teamCache: teams, userCache: users}
}

// team returns a team's model. One that format 1 stored has no version, and is read each time until it is replaced.
func (c *ModelCache) team(
	ctx context.Context, s *store.Store, team string, l store.Learning,
) (domain.TeamModel, error) {
	if tally.TeamCount(l.Totals).Total() == 0 {
		return domain.TeamModel{}, nil
	}
	cached, ok := c.teamCache.Get(team)
	if ok && cached.version == l.Fits.TeamVersion && cached.version != 0 {
		return cached.model, nil
	}
	model, err := s.TeamModel(ctx, team)
	if err != nil {
		return domain.TeamModel{}, err
	}
	c.teamCache.Add(team, versioned[domain.TeamModel]{version: l.Fits.TeamVersion, model: model})
	return model, nil
}

// users returns the models of those of the users who have one.
func (c *ModelCache) users(
	ctx context.Context, s *store.Store, team string, fits domain.Fits, users []string,
) (map[string]domain.UserModel, error) {
	models := map[string]domain.UserModel{}
	var outdated []string
	for _, user := range users {
		version := fits.Users[user].Version
		cached, ok := c.userCache.Get(userRef{team: team, user: user})
		switch {
		case version == 0:
		case ok && cached.version == version:
			models[user] = cached.model
		default:
			outdated = append(outdated, user)
		}
	}
	if len(outdated) == 0 {
		return models, nil
	}
	read, err := s.UserModels(ctx, team, outdated...)
	if err != nil {
		return nil, err
	}
	for user, model := range read {
		models[user] = model
		entry := versioned[domain.UserModel]{version: fits.Users[user].Version, model: model}
		c.userCache.Add(userRef{team: team, user: user}, entry)
	}
	return models, nil
}
