package web

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"feedme/shared/domain"
)

const (
	// voterCookie tells apart the browsers that vote through a channel's links. It opens nothing.
	voterCookie = "feedme-voter"
	// voterCookieLife is the longest that browsers allow.
	voterCookieLife = 400 * 24 * time.Hour
)

// identifyVoter finds out who holds a signed link of v.User, if that is a channel: a teammate who is signed in, or
// else a browser. On a person's link, whoever holds it is that person.
func (v *visit) identifyVoter() error {
	// Another site may post to a link, but not in the name of whoever is visiting it.
	if !v.User.Channel || crossOrigin.Check(v.r) != nil {
		return nil
	}
	caller, err := v.session()
	if err != nil && !errors.Is(err, domain.ErrUnauthorized) {
		return err
	}
	if err == nil && caller.User.Team == v.User.Team {
		v.User.Actor = caller.Actor()
		return nil
	}
	browser := v.cookie(voterCookie)
	// Only a page gives out the cookie. Otherwise each POST of a program that keeps none would be a new voter.
	if browser == "" && v.r.Method == http.MethodGet {
		browser = domain.RandomID(26)
		v.setCookie(voterCookie, browser, voterCookieLife)
	}
	if browser != "" {
		v.User.Actor = domain.Actor{Kind: domain.BrowserActor, ID: browser}
	}
	return nil
}

// afterRating returns an item as it stands now that the visitor has given a thumb, even if that had to be queued.
func (v *visit) afterRating(item domain.Item, thumb domain.Thumb) (domain.Item, error) {
	if !v.User.Channel && item.Votes == nil {
		return withOwnThumb(item, thumb), nil
	}
	recounted, err := v.svc.History.Alert(v.ctx, v.User, item.ID)
	return withOwnThumb(recounted, thumb), err
}

func withOwnThumb(item domain.Item, thumb domain.Thumb) domain.Item {
	if item.Votes != nil {
		item.Votes.Own = thumb
		return item
	}
	item.Rating = thumb
	item.Implicit = false
	return item
}

// Tally says how the votes stand. It is empty if there are none.
func (r row) Tally() string {
	if r.Votes == nil {
		return ""
	}
	return fmt.Sprintf("%d for, %d against", r.Votes.Up, r.Votes.Down)
}
