package rules

import (
	"context"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// Lists returns a user's lists by name, without their items.
func (s *Service) Lists(user domain.User) []wire.List {
	lists := listing.Map(user.Lists, func(ref domain.ListRef) wire.List { return wire.List{Name: ref.Name, Size: ref.Size} })
	slices.SortFunc(lists, func(a, b wire.List) int { return strings.Compare(a.Name, b.Name) })
	return lists
}

// List returns one list with its items.
func (s *Service) List(ctx context.Context, user domain.User, name string) (wire.List, error) {
	list, err := s.Store.List(ctx, user, name)
	return listView(list), err
}

func listView(list domain.WordList) wire.List {
	return wire.List{Name: list.Name, Size: len(list.Items), Items: list.Items}
}

// PutList makes a list, or replaces its items.
func (s *Service) PutList(ctx context.Context, user domain.User, name string, items []string) (wire.List, error) {
	list, err := CleanList(name, items)
	if err != nil {
		return wire.List{}, err
	}
	err = s.Store.SaveList(ctx, user, list, func(u *domain.User) error {
		u.Lists = WithoutList(u.Lists, name)
		if len(u.Lists) >= domain.MaxLists {
			return domain.ErrInvalid.Errorf("a user has at most %d lists; delete one first", domain.MaxLists)
		}
		u.Lists = append(u.Lists, list.Ref())
		return nil
	})
	return listView(list), err
}

// DeleteList removes a list that no rule reads.
func (s *Service) DeleteList(ctx context.Context, user domain.User, name string) error {
	if !hasList(user, name) {
		return domain.ErrNotFound.Errorf("you have no list named %q", name)
	}
	return s.Store.DeleteList(ctx, user, name, func(u *domain.User) error {
		for i, r := range Live(*u, s.Now()) {
			if slices.Contains(rule.ListsIn(r.When), name) {
				return domain.ErrInvalid.Errorf("rule %d (%s) reads this list; change or delete that rule first",
					i+1, rule.Quote(r, nil))
			}
		}
		u.Lists = WithoutList(u.Lists, name)
		return nil
	})
}

func hasList(user domain.User, name string) bool {
	return slices.ContainsFunc(user.Lists, func(ref domain.ListRef) bool { return ref.Name == name })
}

// WithoutList removes the named list from a user's references to their lists.
func WithoutList(refs []domain.ListRef, name string) []domain.ListRef {
	return slices.DeleteFunc(refs, func(ref domain.ListRef) bool { return ref.Name == name })
}

// CleanList checks a list against the limits, and drops its blank and repeated items.
func CleanList(name string, items []string) (domain.WordList, error) {
	if err := rule.CheckListName(name); err != nil {
		return domain.WordList{}, err
	}
	list := domain.WordList{Name: name}
	seen := map[string]bool{"": true}
	size := 0
	for _, item := range items {
		item = text.Line(item)
		if len(item) > domain.MaxListItemBytes {
			return domain.WordList{}, domain.ErrInvalid.Errorf(
				"an item has at most %d bytes, and “%s” has %d; give one word or phrase to an item",
				domain.MaxListItemBytes, text.Shorten(item, 40), len(item))
		}
		if folded := text.Fold(item); !seen[folded] {
			seen[folded] = true
			size += len(item)
			list.Items = append(list.Items, item)
		}
		if len(list.Items) > domain.MaxListItems || size > domain.MaxListBytes {
			return domain.WordList{}, domain.ErrInvalid.Errorf(
				"a list has at most %d items and %d KiB; split it in two", domain.MaxListItems, domain.MaxListBytes>>10)
		}
	}
	return list, nil
}
