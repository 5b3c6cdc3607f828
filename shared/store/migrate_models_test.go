package store_test

import (
	"path/filepath"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
)

func TestRatingsOfFormat1FeedTheSimilarityModel(t *testing.T) {
	const fixture = "testdata/format1"
	w := readWitness(t, fixture)
	folder := t.TempDir()
	store.Unzip(t, filepath.Join(fixture, "table.db.gz"), folder)
	store.Unzip(t, filepath.Join(fixture, "queues.db.gz"), folder)
	a := openFolder(t, folder, w.Now, &internet{})
	a.SetClock(w.Now.Add(time.Minute))
	a.Must(a.Pipeline.Jobs.SendDue(t.Context()))
	a.Drain()

	raters := 0
	for user := range store.Must(a.Store.UserNames(t.Context(), domain.DefaultTeam)) {
		if len(store.Must(a.Store.LatestRatings(t.Context(), domain.DefaultTeam, user, 1))) == 0 {
			continue
		}
		raters++
		if store.Must(a.Store.UserModels(t.Context(), domain.DefaultTeam, user))[user].Taste == nil {
			t.Errorf("user %s has ratings and no similarity model", user)
		}
	}
	if raters == 0 {
		t.Error("the fixture has no ratings")
	}
}
