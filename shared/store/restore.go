package store

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Restoration is how far the latest restore has come.
type Restoration struct {
	// Backup is the id of the backup.
	Backup string `cbor:"Backup"`
	// Format is the backup's format version. It is zero if a release of format 1 or 2 began the restore.
	Format int `cbor:"Format,omitempty"`
	// Next is the number of the first page that is not stored.
	Next int  `cbor:"Next"`
	Done bool `cbor:"Done"`
}

// Unfinished reports whether a restore has begun and not ended.
func (r Restoration) Unfinished() bool { return r.Backup != "" && !r.Done }

var restoreKey = one(directory, "restore")

// ErrRestoring refuses what must wait for the end of a restore.
var ErrRestoring = domain.ErrInvalid.Errorf(
	"a restore is unfinished here; run feedme restore again with the same backup")

// Restoration returns the progress of the latest restore, which is zero if there was none.
func (s *Store) Restoration(ctx context.Context) (Versioned[Restoration], error) {
	progress, err := lookup[Restoration](ctx, s, restoreKey)
	if err != nil {
		return progress, fmt.Errorf("reading the restore's progress: %w", err)
	}
	return progress, nil
}

// Claim asks to restore a backup to a deployment.
type Claim struct {
	Backup string
	// Format is the backup's format version. Older records are migrated once they are all stored.
	Format int
	// Vacant checks that the deployment has nothing to lose. It returns the id of a user of the default team who
	// is to make way, if there is one.
	Vacant func() (invited string, err error)
}

// BeginRestore notes that a restore has begun. It fails with ErrChanged if a user is added meanwhile.
func (s *Store) BeginRestore(
	ctx context.Context, old Versioned[Restoration], claim Claim,
) (Versioned[Restoration], error) {
	format, err := s.Format(ctx)
	if err != nil {
		return old, err
	}
	if format < FormatVersion {
		return old, domain.ErrInvalid.Errorf("the deployment is upgrading its data; restore once that has ended")
	}
	names, err := lookup[roster](ctx, s, rosterKey(domain.DefaultTeam))
	if err != nil {
		return old, fmt.Errorf("reading the default team's roster: %w", err)
	}
	invited, err := claim.Vacant()
	if err != nil {
		return old, err
	}
	begun := Restoration{Backup: claim.Backup, Format: claim.Format}
	note := putIf(old.unchanged(), restoreKey, begun)
	vacate := remove(rosterKey(domain.DefaultTeam))
	vacate.If = names.unchanged()
	writes := []table.Write{note, vacate}
	if claim.Format < FormatVersion { // this pauses the steps
		writes = append(writes, put(upgradeKey, upgrade{From: claim.Format}))
	}
	if invited != "" {
		writes = append(writes, remove(userKey(domain.DefaultTeam, invited))) // which voids their sign-in links
	}
	if err := s.commit(ctx, writes...); err != nil {
		return old, fmt.Errorf("beginning to restore backup %s: %w", claim.Backup, err)
	}
	s.migratedUntil.Store(0)
	if invited != "" { // the restored audit log must not tell of someone who was never in that team
		_, err = s.purge(ctx, auditLog(domain.DefaultTeam))
	}
	return Versioned[Restoration]{Value: begun, version: note.Version}, err
}

// RestorePage stores the items of a restore's next page, and notes the progress.
func (s *Store) RestorePage(ctx context.Context, progress Versioned[Restoration], items []table.Item, last bool) error {
	writes := make([]table.Write, len(items))
	for i, item := range items {
		writes[i].Item = item
	}
	page := progress.Value.Next
	if err := s.write(ctx, writes...); err != nil {
		return fmt.Errorf("restoring page %d: %w", page, err)
	}
	reached := progress.Value
	reached.Next++
	reached.Done = last
	notes := []table.Write{putIf(progress.unchanged(), restoreKey, reached)}
	if last && reached.Format < FormatVersion {
		notes = append(notes, startMigration(max(reached.Format, 1), s.now())...)
	}
	if err := s.commit(ctx, notes...); err != nil {
		return fmt.Errorf("noting that page %d is restored: %w", page, err)
	}
	return nil
}

// notRestoring refuses while a restore is unfinished, whose rosters would shut a new user out.
func (s *Store) notRestoring(ctx context.Context) error {
	progress, err := s.Restoration(ctx)
	if progress.Value.Unfinished() {
		return ErrRestoring
	}
	return err
}
