package accounts

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/service/internal/listing"
	"feedme/shared/wire"
)

// AuditLog returns a page of what was done to a team's people and shared channels, the latest first. It is for the
// team's admins and the operator.
func (s *Service) AuditLog(
	ctx context.Context, caller auth.Caller, teamID string, paging wire.Paging,
) (wire.Page[domain.Event], error) {
	team, err := s.administered(ctx, caller, teamID)
	if err != nil {
		return wire.Page[domain.Event]{}, err
	}
	span := listing.Span(paging)
	span.Reverse = true
	events, err := s.Store.Events(ctx, team.ID, span)
	page := wire.Page[domain.Event]{Items: events}
	if len(events) > paging.Size() {
		page.Items = events[:paging.Size()]
		page.Next = page.Items[paging.Size()-1].ID
	}
	return page, err
}
