package web_test

import (
	"net/http"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/notify/link"
	"feedme/shared/wire"
)

// channelWithAlert returns a shared channel as its manager Ada, and the links of its one alert.
func channelWithAlert(a *hosttest.App) (ada, ops hosttest.User, links link.Links) {
	ada = a.User("Ada")
	ops = ada.As(a.NewUser(wire.NewUser{Name: "ops", Channel: true, Managers: []string{"Ada"}}))
	_, hook := ops.Destination(domain.Webhook)
	ops.Inbox("news").Push(wire.PushedAlert{Title: "A new release"})
	return ada, ops, hook.Delivered()[0].Links
}

func expectVotes(ops hosttest.User, rating domain.Thumb, votes domain.VoteCount) {
	ops.App.T.Helper()
	item := ops.Latest()
	if item.Rating != rating || item.Votes == nil || *item.Votes != votes {
		ops.App.T.Errorf("the rating is %d with the votes %+v, want %d with %+v", item.Rating, item.Votes, rating, votes)
	}
	if counts := ops.Counts("").User; counts.Up-counts.Down != int64(rating) || counts.Up+counts.Down != 1 {
		ops.App.T.Errorf("the counts are %+v", counts)
	}
}

func TestEachBrowserHasOneVoteInAChannel(t *testing.T) {
	a := hosttest.New(t)
	_, ops, links := channelWithAlert(a)
	for range 4 {
		newClient(a).get(links.Up).press("Yes, more")
	}
	dissenter := newClient(a)
	dissenter.get(links.Down).press("Yes, less")
	result := dissenter.get(links.Down).press("Yes, less")
	expectVotes(ops, domain.Up, domain.VoteCount{Up: 4, Down: 1})
	if text := textOf(result.root); !strings.Contains(text, "You voted for less") || !strings.Contains(text, "4 for, 1 against") {
		t.Errorf("the dissenter is told: %s", text)
	}

	result.press("Undo")
	expectVotes(ops, domain.Up, domain.VoteCount{Up: 4})
}

func TestPostsWithoutACookieAreOneVoter(t *testing.T) {
	a := hosttest.New(t)
	_, ops, links := channelWithAlert(a)
	program := newClient(a)
	for range 3 {
		program.send(http.MethodPost, links.Down, "")
		newClient(a).send(http.MethodPost, links.Down, "")
	}
	expectVotes(ops, domain.Down, domain.VoteCount{Down: 1})
	newClient(a).get(links.Up).press("Yes, more")
	expectVotes(ops, domain.Up, domain.VoteCount{Up: 1, Down: 1})
}

func TestAPersonHasOneVoteByLinkPageAndAPI(t *testing.T) {
	a := hosttest.New(t)
	ada, ops, links := channelWithAlert(a)
	laptop := signIn(ada)
	signIn(ada).get(links.Up).press("Yes, more")
	ops.Rate(ops.Latest().ID, domain.Up)
	expectVotes(ops, domain.Up, domain.VoteCount{Up: 1, Own: domain.Up})
	laptop.get("/as/" + ops.ID + "/").press("Less like this")
	expectVotes(ops, domain.Down, domain.VoteCount{Down: 1, Own: domain.Down})

	laptop.send(http.MethodPost, links.Up, "", "Sec-Fetch-Site", "same-site")
	expectVotes(ops, domain.Up, domain.VoteCount{Up: 1, Down: 1, Own: domain.Down})
}

func TestAPersonsOwnLinksNeedNoCookieAndTheLastThumbStands(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("Ada")
	_, hook := ada.Destination(domain.Webhook)
	ada.Inbox("news").Push(wire.PushedAlert{Title: "A new release"})
	links := hook.Delivered()[0].Links
	newClient(a).get(links.Up).press("Yes, more")
	newClient(a).get(links.Up).press("Yes, more")
	asked := newClient(a).get(links.Down)
	asked.press("Yes, less")
	if item := ada.Latest(); item.Rating != domain.Down || item.Votes != nil || asked.header.Get("Set-Cookie") != "" {
		t.Errorf("the rating is %d, with the votes %+v and the cookie %q", item.Rating, item.Votes, asked.header.Get("Set-Cookie"))
	}
}
