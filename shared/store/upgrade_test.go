package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

// oldData is a table of format 1, with a step of two pages that counts its visits in place of the real migrations.
type oldData struct {
	store  *Store
	now    time.Time
	visits map[string]int
	// failAt is the page at which the step fails, once.
	failAt string
}

const recordsPerTeam = 45

func newOldData(t *testing.T) *oldData {
	d := &oldData{now: time.Unix(1e9, 0), visits: map[string]int{}}
	clock := func() time.Time { return d.now }
	file := Must(bolt.Open(filepath.Join(t.TempDir(), "table.db"), clock, bolt.Options{NoSync: true}))
	t.Cleanup(func() { _ = file.Close() })
	d.store = New(file, clock)

	actual := migrations
	t.Cleanup(func() { migrations = actual })
	migrations = []migration{{
		name: "visits",
		to:   2,
		user: func(_ context.Context, _ *Store, user domain.User, cursor string) (string, error) {
			return d.visit(user.ID, cursor)
		},
		source: func(_ context.Context, _ *Store, source domain.Source, cursor string) (string, error) {
			return d.visit(source.ID, cursor)
		},
	}}
	return d
}

func (d *oldData) visit(id, cursor string) (next string, err error) {
	page := id + cursor
	if page == d.failAt {
		d.failAt = ""
		return "", errors.New("interrupted")
	}
	d.visits[page]++
	if cursor == "" {
		return "/2", nil
	}
	return "", nil
}

func (d *oldData) records() (records []table.Write) {
	for _, team := range []string{"a", "b"} {
		records = append(records, put(in(teamList, team), team))
		for i := range recordsPerTeam {
			user := domain.User{ID: fmt.Sprintf("%s-user%02d", team, i)}
			source := domain.Source{ID: fmt.Sprintf("%s-source%02d", team, i)}
			records = append(records, put(userKey(team, user.ID), user))
			records = append(records, put(sourceKey(team, source.ID), source))
		}
	}
	return records
}

func (d *oldData) expectAllVisited(t *testing.T) {
	t.Helper()
	const pages = 8 * recordsPerTeam
	if len(d.visits) != pages {
		t.Errorf("%d pages were migrated, not %d", len(d.visits), pages)
	}
	for page, visits := range d.visits {
		if visits != 1 {
			t.Errorf("%s was migrated %d times", page, visits)
		}
	}
	if !Must(d.store.Migrated(t.Context())) {
		t.Error("the migration has not ended")
	}
}

func TestAnInterruptedUpgradeGoesOnWhereItStopped(t *testing.T) {
	d := newOldData(t)
	writes := append(d.records(), put(formatKey, 1))
	Must(d.store.table.Write(t.Context(), writes...))

	d.failAt = "b-source30/2"
	if err := d.store.CheckFormat(t.Context()); err == nil {
		t.Fatal("the interruption was not reported")
	}
	if stamp := Must(lookup[int](t.Context(), d.store, formatKey)); stamp.Value != FormatVersion {
		t.Errorf("an older program would open half-migrated data of format %d", stamp.Value)
	}
	if err := d.store.CheckFormat(t.Context()); err != nil {
		t.Fatal(err)
	}
	d.expectAllVisited(t)
}

// A release of format 2 could be left for ever at the same user of a migration from format 1.
func TestAMigrationThatAnOlderReleaseLeftIsFinished(t *testing.T) {
	d := newOldData(t)
	stranded := map[string]any{"from": 1, "team": "b", "after": "b-user19"}
	Must(d.store.table.Write(t.Context(), append(d.records(), put(formatKey, 2), put(upgradeKey, stranded))...))
	if err := d.store.CheckFormat(t.Context()); err != nil {
		t.Fatal(err)
	}
	d.expectAllVisited(t)
}

func TestAnOlderBackupIsMigratedOnceItIsWhole(t *testing.T) {
	d := newOldData(t)
	if err := d.store.CheckFormat(t.Context()); err != nil {
		t.Fatal(err)
	}
	claim := Claim{Backup: "old", Format: 1, Vacant: func() (string, error) { return "", nil }}
	progress := Must(d.store.BeginRestore(t.Context(), Versioned[Restoration]{}, claim))
	if err := d.store.RestorePage(t.Context(), progress, itemsOf(d.records()), false); err != nil {
		t.Fatal(err)
	}
	Must(d.store.Migrate(t.Context()))
	if ready := Must(d.store.Migrated(t.Context())); ready || len(d.visits) > 0 {
		t.Errorf("half a backup is ready (%v) or migrated (%d records)", ready, len(d.visits))
	}
	if err := d.store.RestorePage(t.Context(), Must(d.store.Restoration(t.Context())), nil, true); err != nil {
		t.Fatal(err)
	}
	Must(d.store.Migrate(t.Context()))
	d.expectAllVisited(t)
}
