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
	lists := listing.Map(user.Lists, func(ref domain.ListRef) wire.List {
		return wire.List{Name: ref.Name, Size: ref.Size}
	})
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
	return s.EditList(ctx, user, name, func([]string, bool) ([]string, error) { return items, nil })
}

// ChangeList takes some items out of a list and adds others, and leaves the rest as they are. Adding makes the list
// if need be.
func (s *Service) ChangeList(
	ctx context.Context, user domain.User, name string, change wire.ListChange,
) (wire.List, error) {
	unwanted := map[string]bool{}
	for _, item := range change.Remove {
		unwanted[text.Fold(text.Line(item))] = true
	}
	return s.EditList(ctx, user, name, func(items []string, exists bool) ([]string, error) {
		if !exists && len(change.Add) == 0 {
			return nil, errNoList(name)
		}
		kept := slices.DeleteFunc(items, func(item string) bool { return unwanted[text.Fold(item)] })
		return append(kept, change.Add...), nil
	})
}

// EditList saves the items that edit makes of a list's present ones. If the list changes meanwhile, edit is called
// again, so no other change is lost.
func (s *Service) EditList(
	ctx context.Context, user domain.User, name string, edit func(items []string, exists bool) ([]string, error),
) (wire.List, error) {
	list, err := s.Store.UpdateList(ctx, user, name, func(old domain.WordList) (domain.WordList, error) {
		items, err := edit(old.Items, old.Name != "")
		if err != nil {
			return domain.WordList{}, err
		}
		return CleanList(name, items)
	})
	return listView(list), err
}

func errNoList(name string) error {
	return domain.ErrNotFound.Errorf("you have no list named %q", name)
}

// DeleteList removes a list that no rule reads.
func (s *Service) DeleteList(ctx context.Context, user domain.User, name string) error {
	if !hasList(user, name) {
		return errNoList(name)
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
