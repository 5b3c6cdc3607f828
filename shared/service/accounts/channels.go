package accounts

import (
	"context"
	"errors"

	"feedme/shared/domain"
)

// ActAs returns a shared channel, given by id or name, with a person as its Actor. They must manage it, unless the
// request is one that guests may make and the channel is open.
func (s *Service) ActAs(ctx context.Context, person domain.User, named string, guestsMay bool) (domain.User, error) {
	channel, err := s.findUser(ctx, person.Team, named)
	if err != nil && !errors.Is(err, domain.ErrNotFound) {
		return domain.User{}, err
	}
	channel.Actor = person.AsActor()
	channel.Actor.Guest = !person.Manages(channel)
	switch {
	case !channel.Actor.Guest, channel.Open && guestsMay:
		return channel, nil
	case channel.Open:
		return domain.User{}, domain.ErrForbidden.Errorf(
			"you may read the history of %s and vote there, but this is for its managers", channel.Name)
	}
	return domain.User{}, domain.ErrNotFound.Errorf("you manage no shared channel %q; ask an admin to add you to it", named)
}
