package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"regexp"

	"feedme/shared/domain"
)

// account is a user of the Miniflux at MINIFLUX_URL.
type account struct {
	ID       int    `json:"id,omitempty"`
	Username string `json:"username"`
	Password string `json:"password"`
	// key stands in for the password, which Miniflux would hash at every request.
	key     string
	browser http.Client
}

func (a *account) send(ctx context.Context, method, path, contentType string, body []byte) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, os.Getenv("MINIFLUX_URL")+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", contentType)
	if a.key == "" {
		request.SetBasicAuth(a.Username, a.Password)
	} else {
		request.Header.Set("X-Auth-Token", a.key)
	}
	response, err := a.browser.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return nil, fmt.Errorf("%s %s at Miniflux: %s %.200s", method, path, response.Status, answer)
	}
	return answer, err
}

func (a *account) create(ctx context.Context, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err == nil {
		body, err = a.send(ctx, http.MethodPost, path, "application/json", body)
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(body, out)
}

// submit fills in the form of a page.
func (a *account) submit(ctx context.Context, page, action string, form url.Values) error {
	html, err := a.send(ctx, http.MethodGet, page, "", nil)
	if err != nil {
		return err
	}
	csrf := regexp.MustCompile(`name="csrf" value="([^"]+)"`).FindSubmatch(html)
	if csrf == nil {
		return fmt.Errorf("no form on Miniflux's page %s", page)
	}
	form.Set("csrf", string(csrf[1]))
	_, err = a.send(ctx, http.MethodPost, action, "application/x-www-form-urlencoded", []byte(form.Encode()))
	return err
}

// prepare gives a new account an API key and a webhook. Only Miniflux's pages can turn a webhook on.
func (a *account) prepare(ctx context.Context, hook string) (err error) {
	var key struct{ Token string }
	if err := a.create(ctx, "/v1/api-keys", map[string]string{"description": "bench"}, &key); err != nil {
		return err
	}
	a.key = key.Token
	if a.browser.Jar, err = cookiejar.New(nil); err != nil {
		return err
	}
	if err := a.submit(ctx, "/", "/login", url.Values{"username": {a.Username}, "password": {a.Password}}); err != nil {
		return err
	}
	return a.submit(ctx, "/integrations", "/integration", url.Values{
		"webhook_enabled": {"1"}, "webhook_url": {hook},
		"linktaco_visibility": {"PUBLIC"}, // the form is refused without it
	})
}

// onMiniflux makes users of its own, and deletes them afterwards.
func (l load) onMiniflux(ctx context.Context) (_ result, err error) {
	w := newWorld(oldFeed)
	defer w.Close()
	admin := &account{Username: os.Getenv("MINIFLUX_USER"), Password: os.Getenv("MINIFLUX_PASSWORD")}
	var users []*account
	defer func() {
		for _, user := range users {
			_, failure := admin.send(context.WithoutCancel(ctx), http.MethodDelete, fmt.Sprint("/v1/users/", user.ID), "", nil)
			err = errors.Join(err, failure)
		}
	}()
	for i := range l.subscribers {
		user := &account{Username: "bench" + domain.RandomID(8), Password: domain.RandomID(20)}
		if err := admin.create(ctx, "/v1/users", user, user); err != nil {
			return result{}, err
		}
		users = append(users, user)
		if err := user.prepare(ctx, w.hookURL(i)); err != nil {
			return result{}, err
		}
	}
	feeds := make([]struct {
		ID int `json:"feed_id"`
	}, l.feeds*l.subscribers)
	if err := each(len(feeds), func(i int) error {
		return users[i/l.feeds].create(ctx, "/v1/feeds", map[string]string{"feed_url": w.feedURL(i % l.feeds)}, &feeds[i])
	}); err != nil {
		return result{}, err
	}
	return l.measure(ctx, w, len(feeds), func(i int) error {
		_, err := users[i/l.feeds].send(ctx, http.MethodPut, fmt.Sprintf("/v1/feeds/%d/refresh", feeds[i].ID), "", nil)
		return err
	})
}
