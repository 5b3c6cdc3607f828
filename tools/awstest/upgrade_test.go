//go:build aws

package awstest

import (
	"compress/gzip"
	"encoding/json"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

const format1 = "shared/store/testdata/format1"

// itemsOfFormat1 returns the fixture's items as if they had been written just now.
func itemsOfFormat1(t *testing.T, made time.Time) (writes []table.Write) {
	zipped, err := os.Open(filepath.Join(format1, "table.db.gz"))
	must(t, err)
	defer zipped.Close()
	unzipped, err := gzip.NewReader(zipped)
	must(t, err)
	path := filepath.Join(t.TempDir(), "table.db")
	must(t, os.WriteFile(path, readAll(unzipped), 0o600))
	fixture, err := bolt.Open(path, func() time.Time { return made }, bolt.Options{NoSync: true})
	must(t, err)
	defer fixture.Close()
	items, _, err := fixture.Scan(t.Context(), table.Key{}, math.MaxInt)
	must(t, err)
	for _, item := range items {
		if !item.Expires.IsZero() {
			item.Expires = item.Expires.Add(time.Since(made))
		}
		writes = append(writes, table.Write{Item: item})
	}
	return writes
}

// No queue is worked here, since the fixture's feeds and destinations are not on loopback.
func TestTheFirstFunctionToStartMigratesFormat1(t *testing.T) {
	type list struct{ Items []json.RawMessage }
	var witness struct {
		Now     time.Time
		Token   string
		Answers map[string]list
	}
	content, err := os.ReadFile(filepath.Join(format1, "witness.json"))
	must(t, err)
	must(t, json.Unmarshal(content, &witness))
	s := deploy(t)
	records := s.table(time.Now)
	_, err = records.Write(t.Context(), itemsOfFormat1(t, witness.Now)...)
	must(t, err)

	// The narrowest role must be enough. An empty batch starts the function and gives it no work.
	s.handle("poll", nil)
	items, _, err := records.Scan(t.Context(), table.Key{}, math.MaxInt32)
	must(t, err)
	pending := 0
	for _, item := range items {
		if strings.Contains(item.Partition, "/pending/") {
			pending++
		}
	}
	if pending == 0 {
		t.Error("the pending deliveries were not migrated")
	}
	for path, then := range witness.Answers {
		if now := call[list](s, witness.Token, http.MethodGet, path, nil); len(now.Items) != len(then.Items) {
			t.Errorf("%s had %d items, and has %d", path, len(then.Items), len(now.Items))
		}
	}
}
