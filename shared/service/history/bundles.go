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
}

// BundlePage is one page of a roll-up or digest.
type BundlePage struct {
	// Timing is Daily or Weekly for a digest.
	Timing domain.Timing
	// Total counts the kept alerts on all pages. First and Last are the places of this page's, from 1.
	Total, First, Last int
	Kept               []LinkedItem
	// Held are the best held alerts, which the first page has.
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
	start := slices.Index(bundle.Alerts, cursor) + 1
	end := min(start+bundlePageSize, len(bundle.Alerts))
	page := BundlePage{Timing: bundle.Timing, Total: len(bundle.Alerts), First: start + 1, Last: end}
	if end < len(bundle.Alerts) {
		page.Next = bundle.Alerts[end-1]
	}
	page.Kept, err = s.linkedItems(ctx, v, bundle.Alerts[start:end])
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
	entries, err := s.WithAlerts(ctx, v.User, decisions)
	if err != nil {
		return nil, err
	}
	items, err := s.Items(ctx, v.User, entries)
	return listing.Map(items, func(item domain.Item) LinkedItem {
		links := link.Link{OutboxRef: v.OutboxRef, Subject: item.ID}.URLs(s.BaseURL, v.LinkKey)
		return LinkedItem{Item: item, Links: links}
	}), err
}
