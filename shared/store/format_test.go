package store

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table/bolt"
)

// Unzip copies a fixture's file into a folder, and returns its path there.
func Unzip(t *testing.T, zipped, folder string) string {
	t.Helper()
	path := filepath.Join(folder, strings.TrimSuffix(filepath.Base(zipped), ".gz"))
	file := Must(os.Open(zipped))
	defer file.Close()
	if err := os.WriteFile(path, Must(io.ReadAll(Must(gzip.NewReader(file)))), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Must is for what only a broken fixture can fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestANewerFormatIsRefused(t *testing.T) {
	empty := Must(bolt.Open(filepath.Join(t.TempDir(), "table.db"), time.Now, bolt.Options{NoSync: true}))
	defer empty.Close()
	Must(empty.Write(t.Context(), put(one(directory, "format"), FormatVersion+1)))
	if err := New(empty, time.Now).CheckFormat(t.Context()); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

// storedTypes has a value of each type that a kind of record holds today. Counters and bare keys have none.
var storedTypes = map[string][]any{
	"due":       {domain.FeedRef{}},
	"erasing":   {erasure{}},
	"flash":     {[]byte{}},
	"format":    {0},
	"intervals": {0},
	"jobs":      {domain.Job{}},
	"restore":   {Restoration{}},
	"schedule":  {int64(0)},
	"teams":     {""},
	"upgrade":   {upgrade{}},

	"audit":  {domain.Event{}},
	"lists":  {domain.WordList{}},
	"roster": {roster{}},
	"team":   {domain.Team{}},
	"tokens": {domain.Token{}},
	"users":  {domain.User{}},

	"followers":     {domain.Subscription{}},
	"moved":         {""},
	"refused":       {domain.RefusedPush{}},
	"seen":          {domain.Mark{}, true, "", domain.AlarmHistory{}},
	"sources":       {domain.Source{}},
	"subscriptions": {domain.Subscription{}},
	"window":        {[]domain.Mark{}},

	"entries":  {domain.ReaderEntry{}},
	"progress": {domain.ReaderProgress{}},
	"reader":   {domain.Reader{}},

	"alert":      {domain.Alert{}},
	"bylink":     {[]string{}},
	"bysource":   {},
	"days":       {},
	"decisions":  {domain.Decision{}},
	"indexing":   {indexing{}},
	"reading":    {domain.Reading{}},
	"recent":     {domain.Recent{}},
	"signatures": {[]domain.Signature{}},
	"sketches":   {[]domain.Sketch{}},
	"story":      {[]Copy{}},
	"tellings":   {},
	"text":       {""},

	"alarms":     {""},
	"bundles":    {domain.Bundle{}},
	"checkins":   {domain.CheckIn{}},
	"deliveries": {domain.Delivery{}},
	"mailbox":    {Mail{}},
	"outbox":     {domain.Outbox{}},
	"pending":    {domain.Delivery{}},

	"examples": {domain.Example{}},
	"fits":     {domain.Fits{}},
	"model":    {domain.TeamModel{}, domain.UserModel{}},
	"ratings":  {domain.Rating{}},
	"tally":    {},
	"tastes":   {domain.SharedTaste{}},
	"vector":   {[]byte{}},
	"vectors":  {[]byte{}},
}

// A field without a tag is stored under its Go name, so renaming it would lose what users have stored.
// No kind escapes this test, since another one finds any that is missing from kinds.
func TestEveryStoredFieldHasATag(t *testing.T) {
	for kind := range kinds {
		values, listed := storedTypes[kind]
		if !listed {
			t.Errorf("add the kind %q to storedTypes, with the type that it holds", kind)
		}
		for _, value := range values {
			expectTags(t, reflect.TypeOf(value))
		}
	}
}

func expectTags(t *testing.T, record reflect.Type) {
	switch record.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		expectTags(t, record.Elem())
	case reflect.Struct:
		blank, _ := record.FieldByName("_")
		byPosition := blank.Tag.Get("cbor") == ",toarray"
		for field := range record.Fields() {
			if !field.IsExported() || field.Tag.Get("cbor") == "-" {
				continue
			}
			name, _, _ := strings.Cut(field.Tag.Get("cbor"), ",")
			if name == "" && !byPosition && !field.Anonymous {
				t.Errorf("%v.%s needs a cbor tag that names it", record, field.Name)
			}
			expectTags(t, field.Type)
		}
	}
}

// MigrateKeys is the step of that name, for tests that need the whole product.
var MigrateKeys = migrateKeys.source
