package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/listing"
)

// LaterTellings returns, by first telling, the later tellings of some alerts' stories in order of arrival.
func (s *Service) LaterTellings(
	ctx context.Context, user domain.User, items []domain.Item,
) (map[string][]domain.Item, error) {
	var firsts []string
	for _, item := range items {
		if item.Verdict == domain.Deliver && item.Story == "" {
			firsts = append(firsts, item.ID)
		}
	}
	decisions, err := s.Store.LaterTellings(ctx, user, firsts)
	if err != nil {
		return nil, fmt.Errorf("reading the later tellings of %d alerts: %w", len(firsts), err)
	}
	later, err := s.itemsOf(ctx, user, decisions)
	byFirst := map[string][]domain.Item{}
	for _, item := range later {
		byFirst[item.Story] = append(byFirst[item.Story], item)
	}
	return byFirst, err
}

func (s *Service) itemsOf(ctx context.Context, user domain.User, decisions []domain.Decision) ([]domain.Item, error) {
	if len(decisions) == 0 {
		return nil, nil
	}
	entries, err := s.WithAlerts(ctx, user, decisions)
	if err != nil {
		return nil, err
	}
	return s.Items(ctx, user, slices.DeleteFunc(entries, func(e Entry) bool { return user.Hides(e.Alert) }))
}

// WithoutLaterTellings leaves out of a page of the history what is shown beneath a first telling, on this page or
// another. A telling whose first has left the history, or is hidden from a guest, stays.
func (s *Service) WithoutLaterTellings(ctx context.Context, user domain.User, items []domain.Item) ([]domain.Item, error) {
	var firsts []string
	for _, item := range items {
		if item.Story != "" {
			firsts = append(firsts, item.Story)
		}
	}
	shown, err := s.Store.Alerts(ctx, user.Team, firsts)
	if err != nil {
		return nil, fmt.Errorf("reading %d first tellings: %w", len(firsts), err)
	}
	return slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool {
		first, kept := shown[item.Story]
		return kept && !user.Hides(first)
	}), nil
}

// Story returns all the tellings of an alert's story: the first, and then the others in order of arrival. An alert
// that nothing else tells of is a story of one.
func (s *Service) Story(ctx context.Context, user domain.User, id string) ([]domain.Item, error) {
	item, err := s.Alert(ctx, user, id)
	if err != nil {
		return nil, err
	}
	first := cmp.Or(item.Story, item.ID)
	decisions, err := s.Store.LaterTellings(ctx, user, []string{first})
	if err != nil {
		return nil, fmt.Errorf("reading the later tellings of alert %s: %w", first, err)
	}
	opening, err := s.Store.DecisionsByID(ctx, user, []string{first})
	if err != nil {
		return nil, fmt.Errorf("reading the decision on alert %s: %w", first, err)
	}
	if decision, kept := opening[first]; kept {
		decisions = slices.Insert(decisions, 0, decision)
	}
	return s.itemsOf(ctx, user, decisions)
}

// SentHere returns those of some items that were routed to the destination of a visitor's link. Whoever reads that
// destination may hold the link, and must learn nothing of what goes elsewhere.
func SentHere(v auth.Visitor, items []domain.Item) []domain.Item {
	isHere := func(status domain.DeliveryStatus) bool { return status.Destination == v.Destination }
	return slices.DeleteFunc(slices.Clone(items), func(item domain.Item) bool {
		return !slices.ContainsFunc(item.Deliveries, isHere)
	})
}

// Unfold takes an alert out of its story, and sends it wherever the story had kept it for the digest.
func (s *Service) Unfold(ctx context.Context, user domain.User, id string) (domain.Item, error) {
	if err := s.Outbox.Unfold(ctx, user, id); err != nil {
		return domain.Item{}, err
	}
	return s.Alert(ctx, user, id)
}

// linkedPlaces returns the leads of some places of a roll-up or digest, each with its story's other tellings: those
// of the message, and any that have been routed to its destination since.
func (s *Service) linkedPlaces(ctx context.Context, v auth.Visitor, places []domain.Place) ([]LinkedItem, error) {
	var alerts []string
	for _, place := range places {
		alerts = append(alerts, place.Alerts()...)
	}
	linked, err := s.linkedItems(ctx, v, alerts)
	if err != nil {
		return nil, err
	}
	later, err := s.LaterTellings(ctx, v.User, listing.Map(linked, func(l LinkedItem) domain.Item { return l.Item }))
	if err != nil {
		return nil, err
	}
	byID := map[string]LinkedItem{}
	for _, item := range linked {
		byID[item.ID] = item
	}

	var leads []LinkedItem
	for _, place := range places {
		lead, hasLead := byID[place.Lead]
		var apart []LinkedItem // taken out of the story since, or left without their lead
		for _, id := range place.Tellings {
			switch telling, kept := byID[id]; {
			case kept && hasLead && telling.Story != "":
				lead.Tellings = append(lead.Tellings, telling)
			case kept:
				apart = append(apart, telling)
			}
		}
		for _, item := range SentHere(v, later[place.Lead]) {
			if _, listed := byID[item.ID]; !listed {
				lead.Tellings = append(lead.Tellings, s.linked(v, item))
			}
		}
		if hasLead {
			leads = append(leads, lead)
		}
		leads = append(leads, apart...)
	}
	return leads, nil
}
