package hosttest

import (
	"net/http"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// Caller uses the API with one token. An error ends the test, except in Try.
type Caller struct {
	App    *App
	Client client.Client
}

// Call makes a request that must succeed.
func Call[Out any](c Caller, method, path string, in any) Out {
	c.App.T.Helper()
	out, err := client.Call[Out](c.App.T.Context(), c.Client, method, path, in)
	if err != nil {
		c.App.T.Fatalf("%s %s: %v", method, path, err)
	}
	return out
}

// List reads every page of a list.
func List[T any](c Caller, path string) []T {
	c.App.T.Helper()
	all, err := client.List[T](c.App.T.Context(), c.Client, path, 0)
	c.App.Must(err)
	return all
}

// Try makes a request and returns its error.
func (c Caller) Try(method, path string, in any) error {
	_, err := client.Call[client.None](c.App.T.Context(), c.Client, method, path, in)
	return err
}

// Do makes a request that must succeed, and drops the answer.
func (c Caller) Do(method, path string, in any) {
	c.App.T.Helper()
	Call[client.None](c, method, path, in)
}

// With returns a caller that holds another token.
func (a *App) With(token string) Caller {
	return Caller{a, client.Client{BaseURL: a.URL, Token: token}}
}

// User is a user who is signed in.
type User struct {
	Caller
	wire.User
}

// User adds a user to the default team.
func (a *App) User(name string) User {
	a.T.Helper()
	return a.NewUser(wire.NewUser{Name: name})
}

// NewUser adds a user as described.
func (a *App) NewUser(request wire.NewUser) User {
	a.T.Helper()
	user := Call[wire.User](a.Operator, http.MethodPost, "/v1/users", request)
	return User{a.With(user.Token), user}
}

// Subscribe follows a source.
func (u User) Subscribe(request wire.NewSubscription) wire.Subscription {
	u.App.T.Helper()
	return Call[wire.Subscription](u.Caller, http.MethodPost, "/v1/subscriptions", request)
}

// Destination adds a destination of a kind, with a receiver behind it.
func (u User) Destination(kind domain.DestinationKind) (wire.Destination, *Receiver) {
	u.App.T.Helper()
	receiver := u.App.Receiver()
	request := wire.NewDestination{Kind: kind}
	request.URL = new(receiver.URL + "/hook")
	return Call[wire.Destination](u.Caller, http.MethodPost, "/v1/destinations", request), receiver
}

// Rule adds a rule.
func (u User) Rule(when string, action domain.Verdict) wire.Rule {
	u.App.T.Helper()
	return Call[wire.Rule](u.Caller, http.MethodPost, "/v1/rules", wire.RuleChange{When: &when, Action: &action})
}

// History returns the whole history, latest first.
func (u User) History() []domain.Item {
	u.App.T.Helper()
	return List[domain.Item](u.Caller, "/v1/alerts")
}

// Latest returns the newest item of the history.
func (u User) Latest() domain.Item {
	u.App.T.Helper()
	page := Call[wire.Page[domain.Item]](u.Caller, http.MethodGet, "/v1/alerts?limit=1", nil)
	if len(page.Items) == 0 {
		u.App.T.Fatalf("%s has no history", u.Name)
	}
	return page.Items[0]
}

// Rate gives an alert a thumb, or withdraws it.
func (u User) Rate(alert string, thumb domain.Thumb) {
	u.App.T.Helper()
	if thumb == domain.Withdrawn {
		u.Do(http.MethodDelete, "/v1/alerts/"+alert+"/rating", nil)
	} else {
		u.Do(http.MethodPut, "/v1/alerts/"+alert+"/rating", wire.NewRating{Rating: thumb})
	}
}

// Counts returns the ratings of a feature, or with none the totals.
func (u User) Counts(feature string) wire.Counts {
	u.App.T.Helper()
	return Call[wire.Counts](u.Caller, http.MethodGet, "/v1/model/counts?feature="+feature, nil)
}

// Inbox is an inbox with its sender.
type Inbox struct {
	Caller
	wire.Inbox
}

// Inbox makes an inbox that the user and the others follow.
func (u User) Inbox(name string, others ...User) Inbox {
	u.App.T.Helper()
	inbox := Call[wire.Inbox](u.Caller, http.MethodPost, "/v1/inboxes", wire.Named{Name: name})
	for _, follower := range append(others, u) {
		follower.Subscribe(wire.NewSubscription{Source: inbox.ID})
	}
	return Inbox{u.App.With(inbox.Token), inbox}
}

// Push moves the clock on a millisecond, so that arrivals have an order, pushes alerts and drains the queues.
func (i Inbox) Push(alerts ...wire.PushedAlert) {
	i.App.T.Helper()
	i.App.SetClock(i.App.Now().Add(time.Millisecond))
	i.Do(http.MethodPost, "/v1/inboxes/"+i.ID+"/alerts", alerts)
	i.App.Drain()
}
