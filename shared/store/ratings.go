package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func ratings(team, user string) string { return partition(team, "ratings", user) }

func ratingKey(team, user, alert string) table.Key { return in(ratings(team, user), alert) }

// Each tally is a partition of its own, so that a team's hot features spread over DynamoDB's.
func tallyKey(team, name string) table.Key { return one(team, "tally", name) }

// Tallies returns those of the named tallies that exist.
func (s *Store) Tallies(
	ctx context.Context, team string, c table.Consistency, names []string,
) (domain.Tallies, error) {
	keys := make([]table.Key, len(names))
	for i, name := range names {
		keys[i] = tallyKey(team, name)
	}
	items, err := s.table.Get(ctx, c, keys...)
	if err != nil {
		return nil, fmt.Errorf("reading %d tallies of team %s: %w", len(names), team, err)
	}
	tallies := make(domain.Tallies, len(items))
	for i, name := range names {
		if item, ok := items[keys[i]]; ok {
			tallies[name] = item.Counters
		}
	}
	return tallies, nil
}

// Rater is a user with their present rating of one alert, which may not exist.
type Rater struct {
	User   Versioned[domain.User]
	Rating Versioned[domain.Rating]
}

// Rater reads what SaveRating is conditional on.
func (s *Store) Rater(ctx context.Context, team, user, alert string) (Rater, error) {
	stored, err := get[domain.User](ctx, s, userKey(team, user), "user")
	if err != nil {
		return Rater{}, err
	}
	rating, err := lookup[domain.Rating](ctx, s, ratingKey(team, user, alert))
	return Rater{User: stored, Rating: rating}, err
}

// additions returns the writes that add a change to a team's tallies.
func additions(team string, change domain.Tallies) []table.Write {
	writes := make([]table.Write, 0, len(change)+2)
	for name, tally := range change {
		item := table.Item{Key: tallyKey(team, name), Version: newVersion(), Counters: tally}
		writes = append(writes, table.Write{Action: table.Add, Item: item})
	}
	return writes
}

// SaveRating replaces a rating, adds the change to the tallies and files the jobs, in one transaction. It returns
// ErrChanged if the rating has changed since it was read, or the user has: one who is being erased must not add to
// the counts.
func (s *Store) SaveRating(
	ctx context.Context, old Rater, rating domain.Rating, change domain.Tallies, jobs ...domain.Job,
) error {
	user := old.User.Value
	writes := append(additions(user.Team, change), filings(jobs)...)
	writes = append(writes,
		putIf(old.Rating.unchanged(), ratingKey(user.Team, user.ID, rating.Alert.ID), rating),
		table.Write{Action: table.Check, Item: table.Item{Key: userKey(user.Team, user.ID)}, If: old.User.unchanged()},
	)
	return s.commit(ctx, writes...)
}

// Ratings returns a span of a user's ratings, by alert, withdrawn ones included.
func (s *Store) Ratings(ctx context.Context, team, user string, span Span) ([]domain.Rating, error) {
	return list[domain.Rating](ctx, s, span.of(ratings(team, user), table.Strong))
}

// LatestRatings returns a user's ratings of the n latest alerts that they rated, newest first.
func (s *Store) LatestRatings(ctx context.Context, team, user string, n int) ([]domain.Rating, error) {
	return s.Ratings(ctx, team, user, Span{Reverse: true, Limit: n})
}

// RatingsToFit is LatestRatings at half the price. It may lag a moment behind the writes, except for the
// rating of the alert that is named, if one is.
func (s *Store) RatingsToFit(ctx context.Context, team, user string, n int, rated string) ([]domain.Rating, error) {
	newestFirst := Span{Reverse: true, Limit: n}
	latest, err := list[domain.Rating](ctx, s, newestFirst.of(ratings(team, user), table.Eventual))
	if err != nil {
		return nil, err
	}
	fresh, err := lookup[domain.Rating](ctx, s, ratingKey(team, user, rated))
	if fresh.Exists() {
		latest = slices.DeleteFunc(latest, func(r domain.Rating) bool { return r.Alert.ID == rated })
		latest = append(latest, fresh.Value)
		slices.SortFunc(latest, func(a, b domain.Rating) int { return strings.Compare(b.Alert.ID, a.Alert.ID) })
	}
	return latest[:min(n, len(latest))], err
}

// RatingsByID returns a user's ratings of those of the alerts that have one.
func (s *Store) RatingsByID(
	ctx context.Context, user domain.User, alerts []string,
) (map[string]domain.Rating, error) {
	key := func(id string) table.Key { return ratingKey(user.Team, user.ID, id) }
	return getMap[string, domain.Rating](ctx, s, table.Strong, alerts, key)
}
