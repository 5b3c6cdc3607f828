package feeds

import (
	"context"
	"maps"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
)

// KeepRulesOnSource is called before a user renames a source. Their rules that name it then go by its id, so
// that they still match.
func (s *Service) KeepRulesOnSource(ctx context.Context, user domain.User, oldName string) error {
	namesIt := func(r domain.Rule) bool { return rule.WithSourceIDs(r.When, oldName, []string{"id"}) != r.When }
	if !slices.ContainsFunc(user.Rules, namesIt) {
		return nil
	}
	names, err := s.SourceNames(ctx, user)
	if err != nil {
		return err
	}
	var ids []string
	for _, id := range slices.Sorted(maps.Keys(names)) {
		if strings.EqualFold(names[id], oldName) {
			ids = append(ids, id)
		}
	}
	_, err = s.Store.UpdateUser(ctx, user, func(u *domain.User) error {
		for i, r := range u.Rules {
			u.Rules[i].When = rule.WithSourceIDs(r.When, oldName, ids)
		}
		return nil
	})
	return err
}

// SourceNames returns a user's names for the sources that they follow, by id.
func (s *Service) SourceNames(ctx context.Context, user domain.User) (map[string]string, error) {
	subs, err := s.Subscriptions(ctx, user)
	names := make(map[string]string, len(subs))
	for _, sub := range subs {
		names[sub.Source] = sub.Title
	}
	return names, err
}
