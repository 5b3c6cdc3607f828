package outbox

import (
	"path/filepath"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/store/table/bolt"
)

func TestAnAlertIsReadOnceForItsTeamAndNeverForAnother(t *testing.T) {
	table, err := bolt.Open(filepath.Join(t.TempDir(), "table.db"), time.Now, bolt.Options{NoSync: true})
	if err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	records := store.New(table, time.Now)
	if err := records.SaveAlerts(t.Context(), domain.Team{ID: "ours", HistoryDays: 1}, []domain.Alert{{ID: "a", Source: "s"}, {ID: "b", Source: "s"}}); err != nil {
		t.Fatal(err)
	}

	cache := NewAlertCache()
	for _, c := range []struct {
		team         string
		ids          []string
		found, reads int
	}{
		{"ours", []string{"a"}, 1, 1},
		{"ours", []string{"a", "b", "gone"}, 2, 2},
		{"ours", []string{"b", "a"}, 2, 0},
		{"theirs", []string{"a"}, 0, 1},
	} {
		before := table.Usage().ReadUnits
		alerts, err := cache.read(t.Context(), records, c.team, c.ids)
		if reads := int(table.Usage().ReadUnits - before); err != nil || len(alerts) != c.found || reads != c.reads {
			t.Errorf("%+v: got %d alerts in %d reads (%v)", c, len(alerts), reads, err)
		}
	}
}
