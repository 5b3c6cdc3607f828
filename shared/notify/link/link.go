// Package link makes and checks the signed links that rate an alert without a sign-in.
package link

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"feedme/shared/domain"
)

// The paths under which links are served. A token follows, and for an alert an Action.
const (
	AlertPath       = "/r/"
	GroupPath       = "/g/"
	ConfirmPath     = "/confirm/"
	UnsubscribePath = "/unsubscribe/"
	FeedPath        = "/feed/"
)

// The subjects of the links that are about a destination itself. No alert has such an id.
const (
	Confirm     = "confirm"
	Unsubscribe = "unsubscribe"
	Feed        = "feed"
)

// Action is what a POST to an alert's link does.
type Action string

// The actions. One signature covers them all, so that a link's page can offer the others.
const (
	Up   Action = "up"
	Down Action = "down"
	Undo Action = "undo"
	Open Action = "open"
	// None answers a check-in with "none of these". It is the one action on the link of a Group.
	None Action = "none"
	// Unfold says that the alert is not the same story as the one that it was put under.
	Unfold Action = "unfold"
)

// Thumbs has the thumb that each action gives, for those that rate.
var Thumbs = map[Action]domain.Thumb{Up: domain.Up, Down: domain.Down, Undo: domain.Withdrawn}

// Link is good for one user and one subject, for as long as the destination keeps its key.
type Link struct {
	domain.OutboxRef
	// Subject is an alert's id, a Group, or one of Confirm, Unsubscribe and Feed.
	Subject string
}

// Group is the subject of a roll-up or digest: one of its alerts, and a tag that tells it from other lists.
func Group(alert, tag string) string { return alert + "-" + tag }

// Span undoes Group. It reports false for the link of a single alert.
func (l Link) Span() (alert, tag string, ok bool) { return strings.Cut(l.Subject, "-") }

// Token signs the link with its destination's key.
func (l Link) Token(key string) string {
	claims := strings.Join([]string{l.Team, l.User, l.Destination, l.Subject}, ".")
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(claims))
	return claims + "." + hex.EncodeToString(mac.Sum(nil)[:16])
}

// Parse reads a token's claims, which mean nothing until Verify has passed.
func Parse(token string) (Link, bool) {
	parts := strings.Split(token, ".")
	if len(parts) != 5 {
		return Link{}, false
	}
	return Link{domain.OutboxRef{Team: parts[0], User: parts[1], Destination: parts[2]}, parts[3]}, true
}

// Verify reports whether token is this link, signed with key.
func (l Link) Verify(token, key string) bool { return hmac.Equal([]byte(token), []byte(l.Token(key))) }

// ConfirmURL returns the link by which the owner of an e-mail address agrees to get mail.
func ConfirmURL(base string, ref domain.OutboxRef, key string) string {
	return base + ConfirmPath + Link{OutboxRef: ref, Subject: Confirm}.Token(key)
}

// FeedURL returns the address of a feed destination.
func FeedURL(base string, ref domain.OutboxRef, key string) string {
	return base + FeedPath + Link{OutboxRef: ref, Subject: Feed}.Token(key)
}

// UnsubscribeURL returns the link that stops mail to a destination.
func UnsubscribeURL(base string, ref domain.OutboxRef, key string) string {
	return base + UnsubscribePath + Link{OutboxRef: ref, Subject: Unsubscribe}.Token(key)
}

// NoneURL returns the link that answers a check-in with "none of these", given the address of its page.
func NoneURL(page string) string { return page + "/" + string(None) }

// Links are the addresses that go out with an alert.
type Links struct {
	Up   string `json:"up"`
	Down string `json:"down"`
	Open string `json:"open"`
}

// URLs returns an alert's links under a base URL.
func (l Link) URLs(base, key string) Links {
	prefix := base + AlertPath + l.Token(key) + "/"
	return Links{prefix + string(Up), prefix + string(Down), prefix + string(Open)}
}
