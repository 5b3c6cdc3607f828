package history

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/listing"
)

// LinkedItem is an alert on the page of a roll-up or digest.
type LinkedItem struct {
	domain.Item
	Links link.Links
	// Tellings are the others of its story.
	Tellings []LinkedItem
}

// BundlePage is one page of a roll-up or digest.
type BundlePage struct {
	// Timing is Daily or Weekly for a digest.
	Timing domain.Timing
	// Total counts the kept alerts on all pages. First and Last are the places of this page's, from 1.
	Total, First, Last int
	Kept               []LinkedItem
	// Held are the alerts of a check-in, which the first page has.
	Held []LinkedItem
	// Next is the cursor of the next page, if there is one.
	Next string
}

const bundlePageSize = 200

// Bundle returns a page of the roll-up or digest that a visitor's link is for. The pages keep the order of
// its message, best first.
func (s *Service) Bundle(ctx context.Context, v auth.Visitor, cursor string) (BundlePage, error) {
	if _, _, isList := v.Span(); !isList {
		return BundlePage{}, auth.ErrBadLink
	}
	bundle, err := s.Outbox.Bundle(ctx, v.Link)
	if err != nil {
		return BundlePage{}, fmt.Errorf("reading bundle %s: %w", v.Subject, err)
	}
	places := bundle.Places()
	start := slices.IndexFunc(places, func(place domain.Place) bool { return place.Lead == cursor }) + 1
	end := min(start+bundlePageSize, len(places))
	page := BundlePage{Timing: bundle.Timing, Total: len(bundle.Alerts), First: start + 1, Last: end}
	if end < len(places) {
		page.Next = places[end-1].Lead
	}
	page.Kept, err = s.linkedPlaces(ctx, v, places[start:end])
	if err != nil || start > 0 {
		return page, err
	}
	page.Held, err = s.linkedItems(ctx, v, bundle.Held)
	return page, err
}

// linkedItems returns those of the alerts that are still in the visitor's history, in order.
func (s *Service) linkedItems(ctx context.Context, v auth.Visitor, alerts []string) ([]LinkedItem, error) {
	byAlert, err := s.Store.DecisionsByID(ctx, v.User, alerts)
	if err != nil {
		return nil, fmt.Errorf("reading %d decisions: %w", len(alerts), err)
	}
	var decisions []domain.Decision
	for _, alert := range alerts {
		if decision, kept := byAlert[alert]; kept {
			decisions = append(decisions, decision)
		}
	}
	items, err := s.itemsOf(ctx, v.User, decisions)
	return listing.Map(items, func(item domain.Item) LinkedItem { return s.linked(v, item) }), err
}

func (s *Service) linked(v auth.Visitor, item domain.Item) LinkedItem {
	links := link.Link{OutboxRef: v.OutboxRef, Subject: item.ID}.URLs(s.BaseURL, v.LinkKey)
	return LinkedItem{Item: item, Links: links}
}
