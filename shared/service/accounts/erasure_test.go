package accounts_test

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
	"feedme/shared/wire"
)

func TestADeletedUserIsLockedOutAtOnceAndThenErased(t *testing.T) {
	a := hosttest.New(t)
	ada, bob, feed := a.User("Ada Lovelace"), a.User("Bob"), a.Receiver()
	destination, hook := ada.Destination(domain.Webhook)
	feed.Reply(http.StatusOK, `<rss version="2.0"><channel><item><title>Zanzibar merger</title></item></channel></rss>`)
	private := ada.Subscribe(wire.NewSubscription{URL: feed.URL + "/?key=hunter2", Private: true})
	bob.Inbox("builds", ada).Push(wire.PushedAlert{Title: "Build failed", Author: "Kim"})
	for _, item := range ada.History() {
		ada.Rate(item.ID, domain.Up)
	}
	bob.Rate(bob.Latest().ID, domain.Down)
	a.Drain()
	invitation := hosttest.Call[wire.SignInLink](a.Operator, http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: ada.ID})
	thumbLink := path.Base(path.Dir(hook.Delivered()[0].Links.Up))
	_, err := a.Service.Auth.Visit(t.Context(), thumbLink)
	a.Must(err)

	a.Operator.Do(http.MethodDelete, "/v1/users/"+ada.ID, nil)
	_, signIn := a.Service.Accounts.SignIn(t.Context(), path.Base(invitation.URL), domain.APIToken, "late")
	_, visit := a.Service.Auth.Visit(t.Context(), thumbLink)
	if token := ada.Try(http.MethodGet, "/v1/me", nil); !errors.Is(token, domain.ErrUnauthorized) || signIn == nil || visit == nil {
		t.Errorf("before any step has run: the token %v, the sign-in link %v, the rating link %v", token, signIn, visit)
	}

	a.Advance(11 * time.Minute)
	if counts := bob.Counts("author:kim"); counts.Team != (wire.Count{Down: 1}) {
		t.Errorf("the team's counts are %+v", counts.Team)
	}
	items, _, err := a.Table.Scan(t.Context(), table.Key{}, math.MaxInt)
	a.Must(err)
	for _, item := range items {
		stored := strings.ToLower(fmt.Sprint(item.Key, string(item.Data), item.Counters))
		if strings.HasSuffix(item.Partition, bob.ID) || strings.HasSuffix(item.Partition, "/days") {
			stored = strings.ReplaceAll(stored, ada.ID, "") // how Bob agreed with her, and the daily figures, which expire
		}
		if strings.HasSuffix(item.Partition, "/audit") {
			stored = strings.ReplaceAll(stored, "lovelace", "") // it must be able to say who was removed
		}
		for _, trace := range []string{"lovelace", "zanzibar", "hunter2", ada.ID, destination.ID, private.Source} {
			if strings.Contains(stored, trace) {
				t.Errorf("%v still has %q", item.Key, trace)
			}
		}
	}
}

func TestTheFileStopsGrowingOnceHistoryExpires(t *testing.T) {
	file := filepath.Join(t.TempDir(), "table.db")
	var stored *bolt.Table
	a := hosttest.New(t, func(c *host.Config) {
		var err error
		if stored, err = bolt.Open(file, c.Now, bolt.Options{NoSync: true}); err != nil {
			t.Fatal(err)
		}
		c.Table = stored
	})
	defer stored.Close()
	ada := a.User("Ada")
	ada.Rule("true", domain.Hold)
	inbox := ada.Inbox("news")
	var sizes []int64
	for month := range 16 {
		alerts := make([]wire.PushedAlert, 100)
		for i := range alerts {
			alerts[i] = wire.PushedAlert{Title: fmt.Sprintf("News %d of month %d", i, month), Summary: strings.Repeat("- ", 1000)}
		}
		inbox.Push(alerts...)
		a.SetClock(a.Now().AddDate(0, 0, 31))
		_, err := stored.Sweep(t.Context())
		a.Must(err)
		info, err := os.Stat(file)
		a.Must(err)
		sizes = append(sizes, info.Size())
	}
	if len(ada.History()) != 200 || sizes[5] < 2*sizes[0] || sizes[15] > sizes[5]*11/10 {
		t.Errorf("%d alerts are in the history, and month by month the file had %v bytes", len(ada.History()), sizes)
	}
}
