package store

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Outline is a decision that has not been decoded. A search passes over most of what it reads, so it decodes only
// as much as it needs.
type Outline struct {
	Alert string
	item  table.Item
}

// Gist is the few fields of a decision that a search selects and sorts by.
type Gist struct {
	// The tags are those of domain.Decision and domain.Assessment.
	Source     string         `cbor:"3,keyasint"`
	Verdict    domain.Verdict `cbor:"4,keyasint"`
	Assessment *struct {
		Score float32 `cbor:"1,keyasint"`
	} `cbor:"6,keyasint"`
}

// Score is the model's score, or -1 if it was not asked.
func (g Gist) Score() float32 {
	if g.Assessment == nil {
		return -1
	}
	return g.Assessment.Score
}

// Gist decodes a part of the decision.
func (o Outline) Gist() (Gist, error) { return Decode[Gist](o.item) }

// Decision decodes the whole decision.
func (o Outline) Decision() (domain.Decision, error) { return Decode[domain.Decision](o.item) }

// Outlines returns a span of a user's history. It may lag a moment behind the writes.
func (s *Store) Outlines(ctx context.Context, user domain.User, span Span) ([]Outline, error) {
	items, err := s.table.Query(ctx, span.of(decisions(user.Team, user.ID), table.Eventual))
	if err != nil {
		return nil, fmt.Errorf("listing the decisions of user %s: %w", user.ID, err)
	}
	return outlinesOf(items), nil
}

// OutlinesByID returns a user's decisions on those of the alerts that have one, in the order of the alerts.
func (s *Store) OutlinesByID(ctx context.Context, user domain.User, alerts []string) ([]Outline, error) {
	keys := make([]table.Key, len(alerts))
	for i, alert := range alerts {
		keys[i] = in(decisions(user.Team, user.ID), alert)
	}
	found, err := s.table.Get(ctx, table.Eventual, keys...)
	if err != nil {
		return nil, fmt.Errorf("reading %d decisions of user %s: %w", len(keys), user.ID, err)
	}
	var items []table.Item
	for _, key := range keys {
		if item, ok := found[key]; ok {
			items = append(items, item)
		}
	}
	return outlinesOf(items), nil
}

func outlinesOf(items []table.Item) []Outline {
	outlines := make([]Outline, len(items))
	for i, item := range items {
		outlines[i] = Outline{Alert: item.Sort, item: item}
	}
	return outlines
}
