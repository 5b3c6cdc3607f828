package accounts_test

import (
	"errors"
	"net/http"
	"slices"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// sharedChannel has an inbox, an Atom feed and a webhook, whose secrets its manager Bob has seen.
type sharedChannel struct {
	*hosttest.App
	admin, bob, channel hosttest.User
	inbox               hosttest.Inbox
	feedURL, thumb      string
}

func newSharedChannel(t *testing.T) sharedChannel {
	a := hosttest.New(t)
	c := sharedChannel{App: a, admin: a.NewUser(wire.NewUser{Name: "ada", Admin: true}), bob: a.User("bob")}
	c.admin.Do(http.MethodPost, "/v1/users", wire.NewUser{Name: "ops", Channel: true, Managers: []string{"bob"}})
	c.channel = c.bob
	c.channel.Client.As = "ops"
	feed := wire.NewDestination{Kind: domain.AtomFeed}
	c.feedURL = hosttest.Call[wire.Destination](c.channel.Caller, http.MethodPost, "/v1/destinations", feed).FeedURL
	_, hook := c.channel.Destination(domain.Webhook)
	c.inbox = c.channel.Inbox("builds")
	c.inbox.Push(wire.PushedAlert{Title: "Build failed"})
	c.thumb = hook.Delivered()[0].Links.Up
	return c
}

// working counts the secrets that Bob can still use, of three.
func (c sharedChannel) working() (n int) {
	for _, address := range []string{c.feedURL, c.thumb} {
		if status, _ := hosttest.OpenLink(c.T, http.MethodGet, address); status == http.StatusOK {
			n++
		}
	}
	if pushWith(c.App, c.inbox.Inbox) == nil {
		n++
	}
	return n
}

func (c sharedChannel) exposed() bool {
	users := hosttest.List[wire.User](c.admin.Caller, "/v1/users")
	return slices.ContainsFunc(users, func(u wire.User) bool { return u.SecretsExposed })
}

func (c sharedChannel) expectReplaced(replaced wire.Secrets) {
	c.T.Helper()
	if c.working() != 0 || c.exposed() {
		c.T.Errorf("%d old secrets work, and exposed is %t", c.working(), c.exposed())
	}
	c.Must(pushWith(c.App, replaced.Inboxes[0]))
	status, _ := hosttest.OpenLink(c.T, http.MethodGet, replaced.Destinations[0].FeedURL)
	if status != http.StatusOK || replaced.Destinations[1].Secret == "" {
		c.T.Errorf("the new secrets are %+v, and the feed answers %d", replaced, status)
	}
}

func TestLosingAChannelOffersToReplaceItsSecrets(t *testing.T) {
	change := func(c sharedChannel, user string, change wire.UserChange) {
		c.admin.Do(http.MethodPatch, "/v1/users/"+user, change)
	}
	for name, lose := range map[string]func(sharedChannel){
		"removed":  func(c sharedChannel) { c.admin.Do(http.MethodDelete, "/v1/users/bob", nil) },
		"left":     func(c sharedChannel) { c.bob.Do(http.MethodDelete, "/v1/users/bob", nil) },
		"unlisted": func(c sharedChannel) { change(c, "ops", wire.UserChange{Managers: &[]string{"ada"}}) },
		"demoted": func(c sharedChannel) {
			change(c, "bob", wire.UserChange{Admin: new(true)})
			change(c, "ops", wire.UserChange{Managers: &[]string{}})
			if c.exposed() {
				c.T.Error("an admin still manages the channel")
			}
			change(c, "bob", wire.UserChange{Admin: new(false)})
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newSharedChannel(t)
			lose(c)
			if c.working() != 3 || !c.exposed() {
				t.Errorf("before anyone chose, %d secrets work, and exposed is %t", c.working(), c.exposed())
			}
			if err := c.bob.Try(http.MethodPost, "/v1/users/ops/secrets", nil); err == nil {
				t.Error("the former manager got the new secrets")
			}
			c.expectReplaced(hosttest.Call[wire.Secrets](c.admin.Caller, http.MethodPost, "/v1/users/ops/secrets", nil))
		})
	}
}

func TestRemovingAPersonCanReplaceTheirChannelsSecrets(t *testing.T) {
	const remove = "/v1/users/bob?replace_tokens=true"
	c := newSharedChannel(t)
	named := hosttest.Call[wire.Secrets](c.admin.Caller, http.MethodGet, "/v1/users/bob/secrets", nil)
	if len(named.Inboxes) != 1 || len(named.Destinations) != 2 || named.Destinations[0].FeedURL != "" {
		t.Errorf("Bob may hold %+v", named)
	}
	c.expectReplaced(hosttest.Call[wire.Removed](c.admin.Caller, http.MethodDelete, remove, nil).Secrets)

	c = newSharedChannel(t)
	left := hosttest.Call[wire.Removed](c.bob.Caller, http.MethodDelete, remove, nil)
	if c.working() != 0 || !c.exposed() || left.Inboxes[0].Token+left.Destinations[0].FeedURL+left.Destinations[1].Secret != "" {
		t.Errorf("leaving gave %+v; %d old secrets work, and exposed is %t", left, c.working(), c.exposed())
	}
}

func TestAChannelMayKeepItsSecrets(t *testing.T) {
	c := newSharedChannel(t)
	c.admin.Do(http.MethodDelete, "/v1/users/bob", nil)
	c.admin.Do(http.MethodPatch, "/v1/users/ops", wire.UserChange{KeepSecrets: true})
	if c.working() != 3 || c.exposed() {
		t.Errorf("%d secrets work, and exposed is %t", c.working(), c.exposed())
	}
	if err := c.admin.Try(http.MethodPost, "/v1/users/ada/secrets", nil); !errors.Is(err, domain.ErrInvalid) {
		t.Errorf("replacing a person's secrets gives %v", err)
	}
}
