package accounts_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// atOnce calls do n times concurrently, and returns how many calls succeeded.
func atOnce(n int, do func(i int) error) int {
	errs := make([]error, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { errs[i] = do(i) })
	}
	group.Wait()
	succeeded := 0
	for _, err := range errs {
		if err == nil {
			succeeded++
		}
	}
	return succeeded
}

func pushWith(a *hosttest.App, inbox wire.Inbox) error {
	return a.With(inbox.Token).Try(http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", wire.PushedAlert{Title: "x"})
}

func TestAnAdminWhoAddsAPersonGetsNoToken(t *testing.T) {
	a := hosttest.New(t)
	admin := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	bob, err := admin.Client.CreateUser(t.Context(), wire.NewUser{Name: "bob"})
	if err != nil || bob.Token != "" || bob.SignInURL == "" {
		t.Errorf("got %+v, %v", bob, err)
	}
}

func TestANewInvitationVoidsTheOneBefore(t *testing.T) {
	a := hosttest.New(t)
	admin := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	first := a.NewUser(wire.NewUser{Name: "bob", Invite: true}).SignInURL
	second := signInLink(admin.Caller, "bob")
	if _, err := spendLink(a, first); !errors.Is(err, domain.ErrUnauthorized) {
		t.Errorf("the replaced invitation: %v", err)
	}
	_, err := a.Service.Accounts.SignIn(t.Context(), path.Base(second), domain.APIToken, "  ")
	if !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("a blank name: %v", err)
	}
	signIns := atOnce(5, func(int) error {
		_, err := spendLink(a, second)
		return err
	})
	if signIns != 1 {
		t.Errorf("the new invitation signed in %d times", signIns)
	}
}

func TestLinksForDevicesDoNotVoidEachOther(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	phone, laptop, lost := signInLink(ada.Caller, "ada"), signInLink(ada.Caller, "ada"), signInLink(ada.Caller, "ada")
	for _, link := range []string{phone, laptop} {
		_, err := a.Service.Accounts.SignIn(t.Context(), path.Base(link), domain.SessionToken, "Firefox")
		a.Must(err)
	}
	sessions, err := ada.Client.Sessions(t.Context())
	if err != nil || len(sessions) != 2 {
		t.Fatalf("got %v, %v", sessions, err)
	}
	if err := a.User("eve").Client.SignOut(t.Context(), sessions[0].ID); !errors.Is(err, domain.ErrNotFound) {
		t.Errorf("signing out another person's browser: %v", err)
	}
	a.Must(ada.Client.SignOutAll(t.Context()))
	if sessions, err := ada.Client.Sessions(t.Context()); err != nil || len(sessions) != 0 {
		t.Errorf("after signing out: %v, %v", sessions, err)
	}
	if _, err := spendLink(a, lost); err == nil {
		t.Error("an unused link outlived signing out everywhere")
	}
}

func TestTheLimitOnTokensIsExact(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	create := func(int) error { return ada.Try(http.MethodPost, "/v1/tokens", wire.Named{Name: "script"}) }
	for i := range 46 {
		a.Must(create(i))
	}
	if made := atOnce(8, create); made != 3 {
		t.Errorf("%d tokens were made with room for 3", made)
	}
	link := signInLink(ada.Caller, "ada")
	if _, err := spendLink(a, link); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("signing in past the limit: %v", err)
	}
	if _, err := a.Service.Accounts.SignIn(t.Context(), path.Base(link), domain.SessionToken, "Firefox"); err != nil {
		t.Errorf("the refusal spent the link: %v", err)
	}
}

func TestOneTokenSurvivesReplacementsAtOnce(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	id := ada.Inbox("builds").ID
	replaced := make([]wire.Inbox, 8)
	atOnce(len(replaced), func(i int) (err error) {
		replaced[i], err = ada.Client.ReplaceInboxToken(t.Context(), id)
		return err
	})
	if valid := atOnce(len(replaced), func(i int) error { return pushWith(a, replaced[i]) }); valid != 1 {
		t.Errorf("%d tokens are valid", valid)
	}
}

func TestADeletedInboxKeepsNoFollower(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("ada")
	var others []hosttest.User
	for i := range 60 { // more than one transaction can remove
		others = append(others, a.User(fmt.Sprint("user", i)))
	}
	late := others[:4]
	inbox := ada.Inbox("builds", others[4:]...)
	atOnce(len(late)+1, func(i int) error {
		if i == len(late) {
			return ada.Client.DeleteInbox(t.Context(), inbox.ID)
		}
		return late[i].Try(http.MethodPost, "/v1/subscriptions", wire.NewSubscription{Source: inbox.ID})
	})
	expectNoTrace(a, inbox.ID)
}

// expectNoTrace fails if any key in the table has the text.
func expectNoTrace(a *hosttest.App, text string) {
	a.T.Helper()
	items, _, err := a.Table.Scan(a.T.Context(), table.Key{}, math.MaxInt)
	a.Must(err)
	for _, item := range items {
		if strings.Contains(item.Partition+" "+item.Sort, text) {
			a.T.Errorf("%v is left", item.Key)
		}
	}
}

func TestRemovingAPersonNamesTheInboxesTheyMayHold(t *testing.T) {
	a := hosttest.New(t)
	admin := a.NewUser(wire.NewUser{Name: "ada", Admin: true})
	bob, eve := a.User("bob"), a.User("eve")
	builds, deploys := bob.Inbox("builds"), eve.Inbox("deploys")
	_, err := admin.Client.ReplaceInboxToken(t.Context(), bob.Inbox("taken over").ID)
	a.Must(err)

	removed, err := admin.Client.DeleteUser(t.Context(), "bob", wire.Removal{ReplaceTokens: true})
	if err != nil || len(removed.Inboxes) != 1 || removed.Inboxes[0].ID != builds.ID {
		t.Fatalf("got %+v, %v", removed, err)
	}
	a.Must(pushWith(a, removed.Inboxes[0]))
	if pushWith(a, builds.Inbox) == nil {
		t.Error("bob's token still works")
	}

	removed, err = eve.Client.DeleteUser(t.Context(), "eve", wire.Removal{ReplaceTokens: true})
	if err != nil || len(removed.Inboxes) != 1 || removed.Inboxes[0].Token != "" || pushWith(a, deploys.Inbox) == nil {
		t.Errorf("eve left with a token: %+v, %v", removed, err)
	}
}

func TestTheLastAdminMustNameAnother(t *testing.T) {
	a := hosttest.New(t)
	admins := []hosttest.User{
		a.NewUser(wire.NewUser{Name: "ada", Admin: true}), a.NewUser(wire.NewUser{Name: "bob", Admin: true}),
	}
	eve := a.User("eve")
	var last hosttest.User
	left := atOnce(2, func(i int) error {
		_, err := admins[i].Client.DeleteUser(t.Context(), admins[i].ID, wire.Removal{})
		if err != nil {
			last = admins[i]
		}
		return err
	})
	if left != 1 {
		t.Fatalf("%d of two admins left", left)
	}
	_, err := last.Client.ChangeUser(t.Context(), last.ID, wire.UserChange{Admin: new(false)})
	if !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("stepping down: %v", err)
	}
	_, err = last.Client.DeleteUser(t.Context(), last.ID, wire.Removal{Successor: "eve"})
	a.Must(err)
	if me, err := eve.Client.Me(t.Context()); err != nil || !me.Admin {
		t.Errorf("the successor is %+v, %v", me, err)
	}
}

func TestAChannelsMakerManagesItAndOnlyAnAdminErasesIt(t *testing.T) {
	a := hosttest.New(t)
	admin, bob := a.NewUser(wire.NewUser{Name: "ada", Admin: true}), a.User("bob")
	channel, err := admin.Client.CreateUser(t.Context(), wire.NewUser{Name: "ops", Channel: true})
	if err != nil || len(channel.Managers) != 1 || channel.Managers[0] != admin.ID {
		t.Fatalf("got %+v, %v", channel, err)
	}
	admin.Do(http.MethodPatch, "/v1/users/ops", wire.UserChange{Managers: &[]string{"bob"}})
	for _, as := range []string{"", "ops"} {
		bob.Client.As = as
		if _, err := bob.Client.DeleteUser(t.Context(), "ops", wire.Removal{}); !errors.Is(err, domain.ErrForbidden) {
			t.Errorf("a manager, acting as %q: %v", as, err)
		}
	}
	admin.Do(http.MethodDelete, "/v1/users/ops", nil)
}

// busyTeam fills a team with records of many kinds, and returns its only user.
func busyTeam(a *hosttest.App, team string) hosttest.User {
	u, feed := a.NewUser(wire.NewUser{Name: "ada", Team: team}), a.Receiver()
	u.Destination(domain.Webhook)
	feed.Reply(http.StatusOK, `<rss version="2.0"><channel><item><title>A story</title></item></channel></rss>`)
	u.Subscribe(wire.NewSubscription{URL: feed.URL})
	u.Inbox("builds").Push(wire.PushedAlert{ID: "1", Title: "Build failed", URL: "https://example.org/1"})
	u.Rate(u.Latest().ID, domain.Up)
	a.Drain()
	return u
}

func TestDeletingATeamErasesAllOfItAndNoMore(t *testing.T) {
	a := hosttest.New(t)
	team := hosttest.Call[wire.Team](a.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "Ops"})
	busyTeam(a, team.ID)
	other := busyTeam(a, "")
	future := table.Item{Key: table.Key{Partition: team.ID + "/a kind added later", Sort: "-"}}
	_, err := a.Table.Write(t.Context(), table.Write{Item: future})
	a.Must(err)

	a.Operator.Do(http.MethodDelete, "/v1/users/ada?team="+team.ID, nil)
	a.Operator.Do(http.MethodDelete, "/v1/teams/"+team.ID, nil)
	a.Advance(22 * time.Minute)
	expectNoTrace(a, team.ID)
	if len(other.History()) != 2 {
		t.Errorf("another team has %v", other.History())
	}
}

func TestANewDefaultTeamInheritsNothingAndIsNotErased(t *testing.T) {
	a := hosttest.New(t)
	busyTeam(a, "")
	a.Operator.Do(http.MethodDelete, "/v1/users/ada", nil)
	a.Operator.Do(http.MethodDelete, "/v1/teams/default", nil)
	bob := a.User("bob")
	if inboxes := hosttest.List[wire.Inbox](bob.Caller, "/v1/inboxes"); len(inboxes) != 0 {
		t.Errorf("it inherited %v", inboxes)
	}
	bob.Inbox("news").Push(wire.PushedAlert{Title: "Kept"})
	a.Advance(22 * time.Minute)
	if len(bob.History()) != 1 || bob.Counts("") != (wire.Counts{}) {
		t.Errorf("its history is %v and its counts are %v", bob.History(), bob.Counts(""))
	}
}
