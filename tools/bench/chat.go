package main

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

// chat is a stand-in for a place that people read. It accepts every post, and keeps it.
type chat struct {
	*httptest.Server
	mu    sync.Mutex
	posts []string
}

func newChat() *chat {
	c := &chat{}
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a part shows as a post that never came
		c.mu.Lock()
		defer c.mu.Unlock()
		c.posts = append(c.posts, string(body))
		_, _ = io.WriteString(w, "ok")
	}))
	return c
}

// await returns the first post that matches a pattern, and what the pattern's group has there.
func (c *chat) await(ctx context.Context, pattern string) (post, found string, err error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	defer cancel()
	wanted := regexp.MustCompile(pattern)
	err = until(func() (bool, error) {
		c.mu.Lock()
		defer c.mu.Unlock()
		i := slices.IndexFunc(c.posts, wanted.MatchString)
		if i < 0 {
			return false, ctx.Err()
		}
		post = c.posts[i]
		return true, nil
	})
	if err != nil {
		return "", "", fmt.Errorf("waiting for a post with %s: %w", pattern, err)
	}
	return post, wanted.FindStringSubmatch(post)[1], nil
}

// sendTo gives the first user a destination, and a new inbox whose alerts go there alone.
func (s *server) sendTo(ctx context.Context, to wire.NewDestination, mode domain.Mode) (inbox, error) {
	user := s.users[0]
	destination, err := user.CreateDestination(ctx, to)
	if err != nil {
		return inbox{}, err
	}
	made, err := user.CreateInbox(ctx, wire.Named{Name: "For " + destination.ID})
	if err != nil {
		return inbox{}, err
	}
	change := wire.SubscriptionChange{Mode: &mode, Destinations: &[]string{destination.ID}}
	_, err = user.Subscribe(ctx, wire.NewSubscription{Source: made.ID, SubscriptionChange: change})
	return inbox{client.Client{BaseURL: s.operator.BaseURL, Token: made.Token}, made.ID}, err
}

const slackSecret = "8f742231b10e8888abcd99yyyzzz85a5"

// timePresses has one member of a Slack channel press a button, and then a crowd press the same one.
func (s *server) timePresses(ctx context.Context, crowd int) error {
	slack := newChat()
	defer slack.Close()
	change := wire.DestinationChange{URL: new(slack.URL + "/services/bench"), SigningSecret: new(slackSecret), RoutedOnly: new(true)}
	in, err := s.sendTo(ctx, wire.NewDestination{Kind: domain.Slack, DestinationChange: change}, domain.Unfiltered)
	if err != nil {
		return err
	}
	if err := in.push(ctx, entry("/slack/", 0)); err != nil {
		return err
	}
	message, button, err := slack.await(ctx, `"value":"([^"]+/up)"`)
	if err != nil {
		return err
	}
	if err := s.idle(ctx); err != nil {
		return err
	}
	press := func(member int) error {
		return s.press(ctx, map[string]any{
			"type":         "block_actions",
			"user":         map[string]string{"id": fmt.Sprintf("U%08d", member)},
			"response_url": slack.URL + "/actions",
			"message":      json.RawMessage(message),
			"actions":      []map[string]string{{"value": button}},
		})
	}

	fmt.Println("  Slack's buttons")
	if err := s.timeWrite(ctx, "one press", func() error { return press(crowd) }); err != nil {
		return err
	}
	if err := s.timeWrite(ctx, fmt.Sprintf("%d presses at once", crowd), func() error { return each(crowd, press) }); err != nil {
		return err
	}
	_, _, err = slack.await(ctx, fmt.Sprintf(`"text":"[^"\d]+ (%d)"`, crowd+1)) // a button shows all the votes
	return err
}

// press posts an event as Slack does.
func (s *server) press(ctx context.Context, event map[string]any) error {
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	body := url.Values{"payload": {string(payload)}}.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.operator.BaseURL+notify.SlackActionsPath, strings.NewReader(body))
	if err != nil {
		return err
	}
	stamp := strconv.FormatInt(time.Now().Unix(), 10)
	mac := hmac.New(sha256.New, []byte(slackSecret))
	mac.Write([]byte("v0:" + stamp + ":" + body))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("X-Slack-Request-Timestamp", stamp)
	request.Header.Set("X-Slack-Signature", "v0="+hex.EncodeToString(mac.Sum(nil)))
	return expectOK(http.DefaultClient, request)
}

// timeCheckIn has some alerts decided, waits up to a minute for the check-in on those that were held, and answers it.
func (s *server) timeCheckIn(ctx context.Context, alerts int) error {
	hook := newChat()
	defer hook.Close()
	change := wire.DestinationChange{URL: &hook.URL, Calm: new(true)}
	in, err := s.sendTo(ctx, wire.NewDestination{Kind: domain.Webhook, DestinationChange: change}, domain.Auto)
	if err != nil {
		return err
	}
	if _, err := s.users[0].ChangeSettings(ctx, wire.SettingsChange{MissBudget: new(domain.MaxMissBudget)}); err != nil {
		return err
	}
	for some := range slices.Chunk(entries("/check-in/", 0, alerts), 50) {
		if err := in.push(ctx, some...); err != nil {
			return err
		}
	}
	if err := s.idle(ctx); err != nil {
		return err
	}
	due := time.Now().UTC().Add(time.Minute + 2*time.Second).Truncate(time.Minute)
	parts := wire.SettingsParts{DigestAt: new(due.Format(domain.ClockLayout))}
	if _, err := s.users[0].ChangeSettings(ctx, wire.SettingsChange{Parts: &parts}); err != nil {
		return err
	}
	_, noneURL, err := hook.await(ctx, `"none_url":"([^"]+)"`)
	if err != nil {
		return err
	}

	fmt.Printf("  A check-in on %d alerts, which came %.2f s after its time\n", alerts, time.Since(due).Seconds())
	if err := s.idle(ctx); err != nil {
		return err
	}
	page := strings.TrimSuffix(noneURL, "/none")
	if err := s.timeWrite(ctx, "open its page", func() error { return visit(ctx, http.DefaultClient, http.MethodGet, page) }); err != nil {
		return err
	}
	return s.timeWrite(ctx, "say none of these", func() error { return visit(ctx, http.DefaultClient, http.MethodPost, noneURL) })
}
