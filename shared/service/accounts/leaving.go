package accounts

import (
	"cmp"
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/pipeline/erase"
	"feedme/shared/service/auth"
	"feedme/shared/wire"
)

// DeleteUser voids a user's tokens and links at once. The train step then takes their ratings out of the team's
// counts and erases their data. The answer names the secrets that the user may still hold.
func (s *Service) DeleteUser(
	ctx context.Context, caller auth.Caller, team, named string, request wire.Removal,
) (wire.Removed, error) {
	user, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return wire.Removed{}, err
	}
	if user.Channel && !caller.Administers() {
		return wire.Removed{}, domain.ErrForbidden.Errorf(
			"only an admin, acting as themselves, can erase a shared channel")
	}
	var held heldSecrets
	if !user.Channel {
		held, err = s.heldBy(ctx, user)
		if err != nil {
			return wire.Removed{}, err
		}
	}
	if user.Admin {
		if err := s.handOver(ctx, caller, user, request.Successor); err != nil {
			return wire.Removed{}, err
		}
	}
	// This goes first, since a request that fails after the deletion cannot be repeated.
	if err := s.markExposed(ctx, held.channels); err != nil {
		return wire.Removed{}, err
	}
	err = s.Jobs.Commit(ctx, erase.UserJobs(user, s.Now()), func(filed []domain.Job) error {
		return s.Store.DeleteUser(ctx, user, filed...)
	})
	if err != nil {
		return wire.Removed{}, err
	}

	removed := wire.Removed{Secrets: s.secretsView(held), Replaced: request.ReplaceTokens}
	if !request.ReplaceTokens {
		return removed, nil
	}
	replaced, err := s.replace(ctx, held, cmp.Or(caller.User.ID, domain.OperatorHolder))
	if err != nil || caller.User.ID == user.ID {
		// Whoever leaves must not take the new secrets along. The channels stay marked, so that a manager gets some.
		return removed, err
	}
	for _, channel := range held.channels {
		if err := s.setExposed(ctx, channel, false); err != nil {
			return wire.Removed{}, err
		}
	}
	removed.Secrets = replaced
	return removed, nil
}

// handOver makes sure that an admin who leaves other people behind also leaves them an admin. The operator, who
// can name one at any time, is not held to that.
func (s *Service) handOver(ctx context.Context, caller auth.Caller, admin domain.User, successor string) error {
	if successor != "" {
		if err := s.promoteSuccessor(ctx, caller, admin.Team, successor); err != nil {
			return err
		}
	}
	users, err := s.Store.Users(ctx, admin.Team)
	if err != nil {
		return err
	}
	othersStay := slices.ContainsFunc(users, func(u domain.User) bool { return !u.Channel && u.ID != admin.ID })
	if !othersStay || caller.Operator {
		return nil
	}
	_, err = s.Store.DemoteAdmin(ctx, admin, nil)
	return err
}

func (s *Service) promoteSuccessor(ctx context.Context, caller auth.Caller, team, named string) error {
	successor, err := s.controlled(ctx, caller, team, named)
	if err != nil {
		return err
	}
	if successor.Invited && !caller.Operator {
		return domain.ErrInvalid.Errorf("%s has never signed in, and so cannot take over; "+
			"wait until they have, or choose someone else", successor.Name)
	}
	_, err = s.ChangeUser(ctx, caller, team, successor.ID, wire.UserChange{Admin: new(true)})
	return err
}
