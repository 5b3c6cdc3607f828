package store_test

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

func TestOverlappingRunsKeepEachOthersTraces(t *testing.T) {
	a := hosttest.New(t)
	team := domain.Team{ID: domain.DefaultTeam, HistoryDays: 30}
	read := func() store.Versioned[domain.Recent] {
		return store.Must(a.Store.Learning(t.Context(), team.ID, "totals", table.Strong)).Recent
	}
	before := read() // all runs start from this
	for run, user := range []string{"ada", "bob", "ada"} {
		update := store.RecentUpdate{Read: before, Added: 2}
		update.Now.Add(domain.Trace{Source: uint32(10 * run)}, nil)
		update.Now.Add(domain.Trace{Source: uint32(10*run + 1)}, []string{user})
		store.Must(a.Store.SaveDecided(t.Context(), team, store.Decided{Recent: update}))
	}

	recent := read().Value
	var all, adas []uint32
	for _, trace := range recent.Alerts {
		all = append(all, trace.Source)
	}
	for trace := range recent.SentTo("ada") {
		adas = append(adas, trace.Source)
	}
	if !slices.Equal(all, []uint32{21, 20, 11, 10, 1, 0}) || !slices.Equal(adas, []uint32{21, 1}) {
		t.Errorf("the traces are %v, of which Ada was sent %v", all, adas)
	}
}

func TestRunsThatEndAtOnceKeepEachOthersTraces(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // so that no run tires of waiting for its turn
		tb := store.Must(bolt.Open(filepath.Join(t.TempDir(), "table.db"), time.Now, bolt.Options{NoSync: true}))
		defer tb.Close()
		records := store.New(tb, time.Now)
		team := domain.Team{ID: domain.DefaultTeam, HistoryDays: 30}
		var runs sync.WaitGroup
		for run := range domain.RecentAlerts {
			runs.Go(func() {
				update := store.RecentUpdate{Added: 1}
				update.Now.Add(domain.Trace{Source: uint32(run)}, nil)
				if _, err := records.SaveDecided(t.Context(), team, store.Decided{Recent: update}); err != nil {
					t.Error(err)
				}
			})
		}
		runs.Wait()

		kept := map[uint32]bool{}
		for _, trace := range store.Must(records.Learning(t.Context(), team.ID, "totals", table.Strong)).Recent.Value.Alerts {
			kept[trace.Source] = true
		}
		if len(kept) != domain.RecentAlerts {
			t.Errorf("only these runs' traces were kept: %v", kept)
		}
	})
}
