package api

import (
	"context"
	"fmt"
	"net/http"

	"feedme/shared/service"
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
}

func (a *api) listRules(_ context.Context, c service.Caller, in *wire.Paging) (wire.Page[wire.Rule], error) {
	byPosition := func(r wire.Rule) string { return fmt.Sprintf("%03d", r.Position) }
	return service.PageOf(a.service.Rules(c.User), *in, byPosition), nil
}

func (a *api) createRule(ctx context.Context, c service.Caller, in *withBody[wire.RuleChange]) (wire.Rule, error) {
	return a.service.CreateRule(ctx, c.User, in.Body)
}

func (a *api) changeRule(ctx context.Context, c service.Caller, in *withIDAndBody[wire.RuleChange]) (wire.Rule, error) {
	return a.service.ChangeRule(ctx, c.User, in.ID, in.Body)
}

func (a *api) deleteRule(ctx context.Context, c service.Caller, in *withID) error {
	return a.service.DeleteRule(ctx, c.User, in.ID)
}

func (a *api) tryRule(ctx context.Context, c service.Caller, in *withBody[wire.RuleTrial]) (wire.Trial, error) {
	return a.service.TryRule(ctx, c.User, in.Body)
}

func (a *api) suggestRules(ctx context.Context, c service.Caller, _ *noInput) (wire.Page[wire.Suggestion], error) {
	all, err := a.service.Suggestions(ctx, c.User)
	return wire.Page[wire.Suggestion]{Items: all}, err
}
