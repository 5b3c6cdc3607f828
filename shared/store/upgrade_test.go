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

// oldData is a table of format 1, with a step that counts its visits in place of the real migrations.
type oldData struct {
	store  *Store
	now    time.Time
	visits map[string]int
	// failAt is the id at which the step fails, once.
	failAt string
}

const recordsPerTeam = 2*upgradePage + 5

func newOldData(t *testing.T) *oldData {
	d := &oldData{now: time.Unix(1e9, 0), visits: map[string]int{}}
	clock := func() time.Time { return d.now }
	file := Must(bolt.Open(filepath.Join(t.TempDir(), "table.db"), clock, bolt.Options{NoSync: true}))
	t.Cleanup(func() { _ = file.Close() })
	d.store = New(file, clock)

	actual := migrations
	t.Cleanup(func() { migrations = actual })
	migrations = []migration{{
		name:   "visits",
		to:     2,
		user:   func(_ context.Context, _ *Store, user domain.User) error { return d.visit(user.ID) },
		source: func(_ context.Context, _ *Store, source domain.Source) error { return d.visit(source.ID) },
	}}
	return d
}

func (d *oldData) visit(id string) error {
	if id == d.failAt {
		d.failAt = ""
		return errors.New("interrupted")
	}
	d.visits[id]++
	return nil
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
	if len(d.visits) != 4*recordsPerTeam {
		t.Errorf("%d records were migrated, not %d", len(d.visits), 4*recordsPerTeam)
	}
}

func TestAnInterruptedUpgradeGoesOnWhereItStopped(t *testing.T) {
	d := newOldData(t)
	writes := append(d.records(), put(formatKey, 1))
	Must(d.store.table.Write(t.Context(), writes...))

	d.failAt = "b-source30"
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
	if d.visits["b-source00"] != 1 {
		t.Errorf("a finished page was migrated %d times", d.visits["b-source00"])
	}

	for _, want := range []int{2, 2} { // one second pass, and no third
		d.now = d.now.Add(secondPassDelay)
		Must(d.store.Migrate(t.Context()))
		if d.visits["a-user00"] != want {
			t.Errorf("a user was visited %d times, not %d", d.visits["a-user00"], want)
		}
	}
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
	if ready := Must(d.store.Migrate(t.Context())); ready || len(d.visits) > 0 {
		t.Errorf("half a backup is ready (%v) or migrated (%d records)", ready, len(d.visits))
	}
	if err := d.store.RestorePage(t.Context(), Must(d.store.Restoration(t.Context())), nil, true); err != nil {
		t.Fatal(err)
	}
	Must(d.store.Migrate(t.Context()))
	d.expectAllVisited(t)
}
