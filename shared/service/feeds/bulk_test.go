package feeds_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// followWithTopics gives a user an inbox for each name, with the topics of that name.
func followWithTopics(u hosttest.User, topics map[string][]string) map[string]string {
	ids := map[string]string{}
	for name, own := range topics {
		request := wire.NewSubscription{Source: u.Inbox(name).ID}
		request.Topics = &own
		ids[name] = u.Subscribe(request).ID
	}
	return ids
}

func describeSubscriptions(u hosttest.User) []string {
	subs, err := u.Client.Subscriptions(u.App.T.Context())
	u.App.Must(err)
	var lines []string
	for _, sub := range subs {
		lines = append(lines, fmt.Sprint(sub.Title, " ", sub.Timing, " ", sub.Topics))
	}
	return slices.Sorted(slices.Values(lines))
}

func TestSeveralSubscriptionsChangeAtOnce(t *testing.T) {
	a, ctx := hosttest.New(t), t.Context()
	ada := a.User("Ada")
	ids := followWithTopics(ada, map[string][]string{"a": {"Go", "work"}, "b": {"go"}, "c": {"rust"}})

	changed, err := ada.Client.ChangeSubscriptions(ctx, wire.SeveralChange{
		Several:      wire.Several{Topic: "GO"},
		Change:       wire.SubscriptionChange{Timing: new(domain.Daily), Interval: new(30)},
		AddTopics:    []string{"code"},
		RemoveTopics: []string{"go"},
	})
	a.Must(err)
	want := []string{"a daily [work code]", "b daily [code]", "c instant [rust]"}
	if got := describeSubscriptions(ada); !slices.Equal(got, want) || len(changed.Subscriptions) != 2 {
		t.Errorf("got %q after changing %+v", got, changed)
	}

	_, err = ada.Client.UnsubscribeSeveral(ctx, wire.Several{IDs: []string{ids["a"], ids["c"], ids["a"]}})
	if got := describeSubscriptions(ada); err != nil || !slices.Equal(got, want[1:2]) {
		t.Errorf("left %q, %v", got, err)
	}
}

func TestARefusedChangeToSeveralChangesNone(t *testing.T) {
	a, ctx := hosttest.New(t), t.Context()
	ada := a.User("Ada")
	full := strings.Split("a b c d e f g h i j k l m n o p q r s go", " ")
	ids := followWithTopics(ada, map[string][]string{"few": {"go"}, "full": full})
	theirs := followWithTopics(a.User("Bob"), map[string][]string{"bob's": {"go"}})
	before := describeSubscriptions(ada)
	daily := wire.SubscriptionChange{Timing: new(domain.Daily)}
	inGo := wire.Several{Topic: "go"}

	for name, c := range map[string]struct {
		request wire.SeveralChange
		want    domain.Refusal
	}{
		"nothing picked":    {wire.SeveralChange{Change: daily}, domain.ErrInvalid},
		"an unknown topic":  {wire.SeveralChange{Several: wire.Several{Topic: "og"}, Change: daily}, domain.ErrNotFound},
		"another's":         {wire.SeveralChange{Several: wire.Several{IDs: []string{ids["few"], theirs["bob's"]}}, Change: daily}, domain.ErrNotFound},
		"a topic too many":  {wire.SeveralChange{Several: inGo, Change: daily, AddTopics: []string{"more"}}, domain.ErrInvalid},
		"one title for two": {wire.SeveralChange{Several: inGo, Change: wire.SubscriptionChange{Title: new("x")}}, domain.ErrInvalid},
	} {
		_, err := ada.Client.ChangeSubscriptions(ctx, c.request)
		if after := describeSubscriptions(ada); !errors.Is(err, c.want) || !slices.Equal(after, before) {
			t.Errorf("%s: got %v, leaving %q", name, err, after)
		}
	}
}

func TestManySubscriptionsAreRoutedAtOnce(t *testing.T) {
	ada := hosttest.New(t).User("ada")
	pager, _ := ada.Destination(domain.Webhook)
	var ids []string
	for i := range 120 { // more than two transactions hold
		ids = append(ids, ada.ID+ada.Inbox(fmt.Sprint("inbox ", i)).ID)
	}
	request := wire.SeveralChange{Several: wire.Several{IDs: ids}}
	request.Change.Destinations = &[]string{pager.Name}
	ada.Do(http.MethodPost, "/v1/subscriptions/change", request)
	for _, sub := range feedsOf(ada) {
		if !slices.Equal(sub.Destinations, []string{pager.ID}) {
			t.Fatalf("%s goes to %v", sub.Title, sub.Destinations)
		}
	}
}
