package store

import (
	"context"
	"encoding/json"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// BackupPage is one line of a backup, and one request of a restore.
type BackupPage struct {
	Format int `json:"format"`
	// Backup is the same on all pages of a backup, which count from zero.
	Backup  string   `json:"backup"`
	Number  int      `json:"number"`
	Last    bool     `json:"last,omitempty"`
	Records []Record `json:"records"`
}

// ErrBadBackup answers a backup that is not as it was written.
var ErrBadBackup = domain.ErrInvalid.Errorf("the backup is cut short or damaged; copy it again, or use another")

// ReadBackupPage decodes a page, and refuses one that this program cannot restore.
func ReadBackupPage(line []byte) (page BackupPage, err error) {
	// An outline comes first: a newer format may have any shape, and a flood of records must take no memory.
	var outline struct {
		Format  int
		Records []struct{}
	}
	err = json.Unmarshal(line, &outline)
	switch {
	case outline.Format > FormatVersion:
		return page, domain.ErrInvalid.Errorf("the backup has format version %d and this FeedMe reads up to %d: upgrade it", outline.Format, FormatVersion)
	case err == nil && outline.Format < 1:
		return page, domain.ErrInvalid.Errorf("this is not a backup that feedme backup made")
	case err != nil || len(outline.Records) > pageRecords:
		return page, ErrBadBackup
	}
	if json.Unmarshal(line, &page) != nil || page.Backup == "" || len(page.Backup) > 100 || table.CheckWrites(page.writes()) != nil {
		return page, ErrBadBackup
	}
	return page, nil
}

func (p BackupPage) writes() []table.Write {
	writes := make([]table.Write, len(p.Records))
	for i, record := range p.Records {
		writes[i].Item = record.item()
	}
	return writes
}

// restoration is how far the latest restore has come.
type restoration struct {
	Backup string
	Next   int
	Done   bool
}

func (r restoration) unfinished() bool { return r.Backup != "" && !r.Done }

var (
	restoreKey   = one(directory, "restore")
	errRestoring = domain.ErrInvalid.Errorf("a restore is unfinished here; run feedme restore again with the same backup")
)

// Restore writes a page if it is the next one, and returns the number of the page to send next. A page is
// never written twice once a later one is, because the deployment may by then have changed its records.
func (s *Store) Restore(ctx context.Context, page BackupPage) (next int, err error) {
	progress, err := lookup[restoration](ctx, s, restoreKey)
	if err != nil {
		return 0, err
	}
	same := progress.Value.Backup == page.Backup
	switch {
	case progress.Value.unfinished() && !same:
		return 0, domain.ErrExists.Errorf("the restore of another backup is unfinished here; finish that one, or restore to a new deployment")
	case !progress.Value.unfinished() && page.Number == 0:
		if progress, err = s.beginRestore(ctx, progress, page); err != nil {
			return 0, err
		}
	case !same:
		return 0, domain.ErrInvalid.Errorf("a restore begins with page 0")
	}
	if progress.Value.Done || page.Number != progress.Value.Next {
		return progress.Value.Next, nil
	}
	if err := s.write(ctx, page.writes()...); err != nil {
		return 0, err
	}
	reached := restoration{Backup: page.Backup, Next: page.Number + 1, Done: page.Last}
	if err := s.commit(ctx, putIf(progress.unchanged(), restoreKey, reached)); err != nil {
		return 0, err
	}
	if page.Last {
		_, err = s.Migrate(ctx) // if this is cut short, the schedule step goes on with it
	}
	return reached.Next, err
}

// beginRestore claims a deployment that is not in use. The user whom a new server invites makes way.
func (s *Store) beginRestore(ctx context.Context, old Versioned[restoration], first BackupPage) (Versioned[restoration], error) {
	backup := first.Backup
	names, err := lookup[roster](ctx, s, rosterKey(domain.DefaultTeam))
	if err != nil {
		return old, err
	}
	invited, err := s.unused(ctx, old.Value.Backup == backup)
	if err != nil {
		return old, err
	}
	claim, vacate := putIf(old.unchanged(), restoreKey, restoration{Backup: backup}), remove(rosterKey(domain.DefaultTeam))
	vacate.If = names.unchanged()
	writes := []table.Write{claim, vacate}
	if first.Format < FormatVersion {
		writes = append(writes, put(upgradeKey, upgrade{From: first.Format}))
	}
	if invited != "" {
		writes = append(writes, remove(userKey(domain.DefaultTeam, invited))) // which voids their sign-in links
	}
	return Versioned[restoration]{restoration{Backup: backup}, claim.Version}, s.commit(ctx, writes...)
}

// unused refuses a deployment that has anything to lose, and returns the id of its invited first user, if any.
func (s *Store) unused(ctx context.Context, restoredBefore bool) (invited string, err error) {
	teams, err := s.Teams(ctx)
	if err != nil {
		return "", err
	}
	for _, team := range teams {
		users, err := list[domain.User](ctx, s, Span{Limit: 2}.of(partition(team.ID, "users"), table.Strong))
		if err != nil {
			return "", err
		}
		sources, err := list[domain.Source](ctx, s, Span{Limit: 1}.of(partition(team.ID, "sources"), table.Strong))
		if err != nil {
			return "", err
		}
		if team.ID == domain.DefaultTeam && len(users) == 1 && users[0].Invited {
			invited, users = users[0].ID, nil
		}
		switch {
		case len(users)+len(sources) == 0:
		case restoredBefore:
			return "", domain.ErrExists.Errorf("this backup has been restored here already")
		default:
			return "", domain.ErrExists.Errorf("the deployment is in use: team %q has users or sources. Restore to a new data folder or stack", team.Name)
		}
	}
	// Erasing a rating subtracts from the tallies, which must not happen to the restored ones.
	jobs, err := list[domain.Job](ctx, s, whole(jobList))
	if slices.ContainsFunc(jobs, func(job domain.Job) bool { return job.Training != nil && job.Training.Forget }) {
		return "", domain.ErrExists.Errorf("a deleted user is still being erased here; try again in a quarter of an hour")
	}
	return invited, err
}

// notRestoring refuses while a restore is unfinished, whose rosters would shut a new user out.
func (s *Store) notRestoring(ctx context.Context) error {
	progress, err := lookup[restoration](ctx, s, restoreKey)
	if progress.Value.unfinished() {
		return errRestoring
	}
	return err
}
