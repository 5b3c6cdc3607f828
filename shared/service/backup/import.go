package backup

import (
	"context"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// Import stores a page of a backup if it is the next one, and returns the number of the page to send next. It runs
// in the deployment. A page is never written again once a later one is, because the deployment may by then have
// changed its records.
func Import(ctx context.Context, to *store.Store, page wire.BackupPage) (next int, err error) {
	progress, err := to.Restoration(ctx)
	if err != nil {
		return 0, err
	}
	sameBackup := progress.Value.Backup == page.Backup
	switch {
	case progress.Value.Unfinished() && !sameBackup:
		return 0, domain.ErrExists.Errorf(
			"the restore of another backup is unfinished here; finish that one, or restore to a new deployment")
	case !progress.Value.Unfinished() && page.Number == 0:
		vacant := func() (string, error) { return checkVacant(ctx, to, sameBackup) }
		claim := store.Claim{Backup: page.Backup, Format: page.Format, Vacant: vacant}
		progress, err = to.BeginRestore(ctx, progress, claim)
		if err != nil {
			return 0, err
		}
	case !sameBackup:
		return 0, domain.ErrInvalid.Errorf("a restore begins with page 0")
	}
	if progress.Value.Done || page.Number != progress.Value.Next {
		return progress.Value.Next, nil
	}
	if err := to.RestorePage(ctx, progress, itemsOf(page.Records), page.Last); err != nil {
		return 0, err
	}
	if page.Last {
		_, err = to.Migrate(ctx) // a filed job does whatever this has no time for
	}
	return page.Number + 1, err
}

// checkVacant refuses a deployment that has anything to lose. The first user, whom a new server invites, does not
// count: it returns their id, if they are there.
func checkVacant(ctx context.Context, s *store.Store, restoredBefore bool) (invited string, err error) {
	teams, err := s.Teams(ctx)
	if err != nil {
		return "", err
	}
	for _, team := range teams {
		users, err := s.Users(ctx, team.ID)
		if err != nil {
			return "", err
		}
		sources, err := s.Sources(ctx, team.ID)
		if err != nil {
			return "", err
		}
		if team.ID == domain.DefaultTeam && len(users) == 1 && users[0].Invited {
			invited = users[0].ID
			users = nil
		}
		if len(users)+len(sources) == 0 {
			continue
		}
		if restoredBefore {
			return "", domain.ErrExists.Errorf("this backup has been restored here already")
		}
		return "", domain.ErrExists.Errorf(
			"the deployment is in use: team %q has users or sources. Restore to a new data folder or stack", team.Name)
	}
	return invited, checkNoErasure(ctx, s)
}

// checkNoErasure refuses while a deleted user's ratings are being subtracted from the tallies, which must not
// happen to the restored ones.
func checkNoErasure(ctx context.Context, s *store.Store) error {
	jobs, err := s.AllJobs(ctx)
	if slices.ContainsFunc(jobs, func(job domain.Job) bool { return job.Current().UserErasure != nil }) {
		return domain.ErrExists.Errorf("a deleted user is still being erased here; try again in a quarter of an hour")
	}
	return err
}
