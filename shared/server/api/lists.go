package api

import (
	"context"

	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) listRoutes() {
	handleJSON(a, a.listLists, route{pattern: "GET /v1/lists", summary: "List word lists"})
	handleJSON(a, a.getList, route{pattern: "GET /v1/lists/{name}", summary: "Get a word list"})
	handleJSON(a, a.putList, route{pattern: "PUT /v1/lists/{name}", summary: "Make or replace a word list"})
	handleNoContent(a, a.deleteList, route{pattern: "DELETE /v1/lists/{name}", summary: "Delete a word list"})
}

type withListName struct {
	Name string `path:"name"`
}

type withListNameAndItems struct {
	Name string `path:"name"`
	Body wire.ListItems
}

func (a *api) listLists(_ context.Context, c service.Caller, in *wire.Paging) (wire.Page[wire.List], error) {
	return service.PageOf(a.service.Lists(c.User), *in, func(list wire.List) string { return list.Name }), nil
}

func (a *api) getList(ctx context.Context, c service.Caller, in *withListName) (wire.List, error) {
	return a.service.List(ctx, c.User, in.Name)
}

func (a *api) putList(ctx context.Context, c service.Caller, in *withListNameAndItems) (wire.List, error) {
	return a.service.PutList(ctx, c.User, in.Name, in.Body.Items)
}

func (a *api) deleteList(ctx context.Context, c service.Caller, in *withListName) error {
	return a.service.DeleteList(ctx, c.User, in.Name)
}
