package service

import (
	"context"
	"errors"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Visitor is whoever holds a signed link. They may see and rate its subject as its user, and no more.
type Visitor struct {
	link.Link
	User domain.User
	// OneTap says that the link's page may submit itself.
	OneTap bool
	key    string
}

// ErrBadLink answers a signed link that does not verify.
var ErrBadLink = domain.ErrNotFound.Errorf("this link is damaged or was revoked; you can still rate the alert in your history")

// Visit checks the token of a signed link.
func (s *Service) Visit(ctx context.Context, token string) (Visitor, error) {
	claims, ok := link.Parse(token)
	if !ok {
		return Visitor{}, ErrBadLink
	}
	user, err := s.store.User(ctx, claims.Team, claims.User)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return Visitor{}, err
	}
	destination, ok := user.Destination(claims.Destination)
	if !ok || !claims.Verify(token, destination.LinkKey) {
		return Visitor{}, ErrBadLink
	}
	return Visitor{claims, user, destination.OneTap, destination.LinkKey}, nil
}

// LinkedItem is an alert on the page of a roll-up or digest.
type LinkedItem struct {
	domain.Item
	Links link.Links
}

const groupPage = 200

// Group returns a page of the roll-up or digest that a visitor's link is for. Each page is ranked.
func (s *Service) Group(ctx context.Context, v Visitor, cursor string) (wire.Page[LinkedItem], error) {
	first, last, ok := v.Span()
	if !ok {
		return wire.Page[LinkedItem]{}, ErrBadLink
	}
	var page wire.Page[LinkedItem]
	var members []domain.Delivery
	unmarked := false
	for span := (store.Span{From: first, To: last, After: cursor, Limit: groupPage}); len(members) < groupPage; span.After = page.Next {
		deliveries, err := s.store.Deliveries(ctx, v.OutboxRef, span)
		if err != nil {
			return page, err
		}
		if page.Next = ""; len(deliveries) == groupPage {
			page.Next = deliveries[groupPage-1].Alert
		}
		for _, d := range deliveries {
			// A message goes out before its deliveries are marked. Until they are, whatever is pending stands in.
			unmarked = unmarked || d.Alert == first && d.State == domain.Pending && d.Group == ""
			if d.Group == first || unmarked && d.State == domain.Pending {
				members = append(members, d)
			}
		}
		if page.Next == "" {
			break
		}
	}
	slices.SortStableFunc(members, domain.ByRank)
	byAlert, err := s.store.DecisionsByID(ctx, v.User, views(members, func(d domain.Delivery) string { return d.Alert }))
	if err != nil {
		return page, err
	}
	entries, err := s.withAlerts(ctx, v.User, views(members, func(d domain.Delivery) domain.Decision { return byAlert[d.Alert] }))
	if err != nil {
		return page, err
	}
	items, err := s.items(ctx, v.User, entries)
	page.Items = views(items, func(item domain.Item) LinkedItem {
		return LinkedItem{item, link.Link{OutboxRef: v.OutboxRef, Subject: item.ID}.URLs(s.BaseURL(), v.key)}
	})
	return page, err
}
