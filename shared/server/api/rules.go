package api

import (
	"context"
	"fmt"
	"net/http"

	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

func (a *api) ruleRoutes() {
	handleJSON(a, a.listRules, route{pattern: "GET /v1/rules", summary: "List rules in order"})
	handleJSON(a, a.createRule, route{
		pattern: "POST /v1/rules", summary: "Create a rule", status: http.StatusCreated,
	})
	handleJSON(a, a.changeRule, route{pattern: "PATCH /v1/rules/{id}", summary: "Change or move a rule"})
	handleNoContent(a, a.deleteRule, route{pattern: "DELETE /v1/rules/{id}", summary: "Delete a rule"})
	handleJSON(a, a.tryRule, route{pattern: "POST /v1/rules/try", summary: "Try a rule on the history"})
	handleJSON(a, a.suggestRules, route{pattern: "GET /v1/rules/suggestions", summary: "Suggest rules"})

	handleJSON(a, a.listLists, route{pattern: "GET /v1/lists", summary: "List word lists"})
	handleJSON(a, a.getList, route{pattern: "GET /v1/lists/{name}", summary: "Get a word list"})
	handleJSON(a, a.putList, route{pattern: "PUT /v1/lists/{name}", summary: "Make or replace a word list"})
	handleJSON(a, a.changeList, route{pattern: "PATCH /v1/lists/{name}", summary: "Add or remove a list's items"})
	handleNoContent(a, a.deleteList, route{pattern: "DELETE /v1/lists/{name}", summary: "Delete a word list"})
}

func (a *api) listRules(_ context.Context, c auth.Caller, in *wire.Paging) (wire.Page[wire.Rule], error) {
	byPosition := func(r wire.Rule) string { return fmt.Sprintf("%03d", r.Position) }
	return wire.PageOf(a.service.Rules.All(c.User), *in, byPosition), nil
}

func (a *api) createRule(ctx context.Context, c auth.Caller, in *withBody[wire.RuleChange]) (wire.Rule, error) {
	return a.service.Rules.Create(ctx, c.User, in.Body)
}

func (a *api) changeRule(ctx context.Context, c auth.Caller, in *withIDAndBody[wire.RuleChange]) (wire.Rule, error) {
	return a.service.Rules.Change(ctx, c.User, in.ID, in.Body)
}

func (a *api) deleteRule(ctx context.Context, c auth.Caller, in *withID) error {
	return a.service.Rules.Delete(ctx, c.User, in.ID)
}

func (a *api) tryRule(ctx context.Context, c auth.Caller, in *withBody[wire.RuleTrial]) (wire.Trial, error) {
	return a.service.Rules.Try(ctx, c.User, in.Body)
}

func (a *api) suggestRules(ctx context.Context, c auth.Caller, _ *noInput) (wire.Page[wire.Suggestion], error) {
	all, err := a.service.Learning.Suggestions(ctx, c.User)
	return wire.Page[wire.Suggestion]{Items: all}, err
}

type withListName struct {
	Name string `path:"name"`
}

type withListNameAndBody[T any] struct {
	Name string `path:"name"`
	Body T
}

func (a *api) listLists(_ context.Context, c auth.Caller, in *wire.Paging) (wire.Page[wire.List], error) {
	return wire.PageOf(a.service.Rules.Lists(c.User), *in, func(list wire.List) string { return list.Name }), nil
}

func (a *api) getList(ctx context.Context, c auth.Caller, in *withListName) (wire.List, error) {
	return a.service.Rules.List(ctx, c.User, in.Name)
}

func (a *api) putList(ctx context.Context, c auth.Caller, in *withListNameAndBody[wire.ListItems]) (wire.List, error) {
	return a.service.Rules.PutList(ctx, c.User, in.Name, in.Body.Items)
}

func (a *api) changeList(
	ctx context.Context, c auth.Caller, in *withListNameAndBody[wire.ListChange],
) (wire.List, error) {
	return a.service.Rules.ChangeList(ctx, c.User, in.Name, in.Body)
}

func (a *api) deleteList(ctx context.Context, c auth.Caller, in *withListName) error {
	return a.service.Rules.DeleteList(ctx, c.User, in.Name)
}
