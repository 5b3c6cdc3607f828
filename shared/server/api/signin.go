package api

import (
	"context"
	"net/http"

	"feedme/shared/domain"
	"feedme/shared/service"
	"feedme/shared/wire"
)

func (a *api) signInRoutes() {
	a.sessionRoutes()
	handleJSON(a, a.createSignInLink, route{
		pattern: "POST /v1/signin-links",
		summary: "Create a sign-in link",
		access:  userOrOperator,
		status:  http.StatusCreated,
	})
	handleJSON(a, a.signIn, route{
		pattern: "POST /v1/signin",
		summary: "Spend a sign-in link on a token",
		access:  anyone,
		status:  http.StatusCreated,
	})
}

func (a *api) createSignInLink(
	ctx context.Context, c service.Caller, in *withBody[wire.SignInRequest],
) (wire.SignInLink, error) {
	return a.service.SignInLink(ctx, c, in.Body)
}

func (a *api) signIn(ctx context.Context, _ service.Caller, in *withBody[wire.SignIn]) (wire.SignedIn, error) {
	token, err := a.service.SignIn(ctx, in.Body.Token, domain.APIToken, in.Body.Name)
	return wire.SignedIn{Token: token}, err
}
