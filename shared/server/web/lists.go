package web

import (
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
)

type listEditor struct {
	// Name is empty for a list that is not saved yet.
	Name  string
	Items string
	// Shown has a fingerprint of each item, by which saving tells what the user changed from what others did.
	Shown string
}

func (v *visit) newListPage() error { return v.render("list", "New list", listEditor{}) }

func (v *visit) listPage() error {
	list, err := v.svc.Rules.List(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	shown := make([]string, len(list.Items))
	for i, item := range list.Items {
		shown[i] = itemFingerprint(item)
	}
	editor := listEditor{Name: list.Name, Items: rule.JoinList(list.Items), Shown: strings.Join(shown, " ")}
	return v.render("list", list.Name, editor)
}

func itemFingerprint(item string) string { return domain.HashID(8, text.Line(item)) }

func (v *visit) createList() error {
	name := strings.ReplaceAll(strings.ToLower(v.field("name")), " ", "_")
	typed, err := rule.SplitList(v.field("items"))
	if err != nil {
		return err
	}
	return v.editList(name, func(_ []string, exists bool) ([]string, error) {
		if exists {
			return nil, domain.ErrExists.Errorf("you have a list named %s already; choose another name", name)
		}
		return typed, nil
	})
}

func (v *visit) saveList() error {
	if !v.changed("items") {
		return v.done("rules", "")
	}
	typed, err := rule.SplitList(v.field("items"))
	if err != nil {
		return err
	}
	return v.editList(v.id(), func(present []string, exists bool) ([]string, error) {
		if !exists {
			return nil, domain.ErrNotFound.Errorf("this list was deleted after you opened it")
		}
		return mergeItems(strings.Fields(v.field("shown")), typed, present), nil
	})
}

// mergeItems returns what the user typed, without the items that have been removed since their page was shown, and
// with those that have been added. Shown has the fingerprints of the items that the page had.
func mergeItems(shown, typed, present []string) []string {
	wasShown := map[string]bool{}
	for _, fingerprint := range shown {
		wasShown[fingerprint] = true
	}
	isPresent := map[string]bool{}
	var addedSince []string
	for _, item := range present {
		isPresent[itemFingerprint(item)] = true
		if !wasShown[itemFingerprint(item)] {
			addedSince = append(addedSince, item)
		}
	}
	kept := slices.DeleteFunc(slices.Clone(typed), func(item string) bool {
		return wasShown[itemFingerprint(item)] && !isPresent[itemFingerprint(item)]
	})
	return append(kept, addedSince...)
}

func (v *visit) editList(name string, edit func(items []string, exists bool) ([]string, error)) error {
	list, err := v.svc.Rules.EditList(v.ctx, v.User, name, edit)
	if err != nil {
		return err
	}
	if list.Size == 0 {
		return v.doneWithWarning("rules", "The list "+list.Name+" is saved, but it is empty. "+
			"A rule that reads it finds nothing on it until you add items.")
	}
	return v.done("rules", "The list "+list.Name+" is saved, with "+text.Plural(list.Size, "item")+".")
}

func (v *visit) deleteList() error {
	if err := v.svc.Rules.DeleteList(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("rules", "The list is deleted.")
}
