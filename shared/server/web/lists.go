package web

import (
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type listEditor struct {
	// Name is empty for a list that is not saved yet.
	Name  string
	Items string
}

func (v *visit) newListPage() error { return v.render("list", "New list", listEditor{}) }

func (v *visit) listPage() error {
	list, err := v.svc.Rules.List(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.render("list", list.Name, listEditor{Name: list.Name, Items: rule.JoinList(list.Items)})
}

func (v *visit) createList() error {
	name := strings.ReplaceAll(strings.ToLower(v.field("name")), " ", "_")
	if slices.ContainsFunc(v.svc.Rules.Lists(v.User), func(list wire.List) bool { return list.Name == name }) {
		return domain.ErrExists.Errorf("you have a list named %s already; choose another name", name)
	}
	return v.putList(name)
}

func (v *visit) saveList() error {
	if !v.changed("items") {
		return v.done("rules", "")
	}
	return v.putList(v.id())
}

func (v *visit) putList(name string) error {
	items, err := rule.SplitList(v.field("items"))
	if err != nil {
		return err
	}
	list, err := v.svc.Rules.PutList(v.ctx, v.User, name, items)
	if err != nil {
		return err
	}
	return v.done("rules", "The list "+list.Name+" is saved, with "+text.Plural(list.Size, "item")+".")
}

func (v *visit) deleteList() error {
	if err := v.svc.Rules.DeleteList(v.ctx, v.User, v.id()); err != nil {
		return err
	}
	return v.done("rules", "The list is deleted.")
}
