package store

import (
	"compress/gzip"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"feedme/shared/domain"
	"feedme/shared/store/table"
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

// recordType says what each kind of item holds. Nil is counters alone.
func recordType(k table.Key) (t reflect.Type, known bool) {
	a := addressOf(k)
	switch {
	case a.kind == "model" && a.owner != "":
		return reflect.TypeFor[format1UserModel](), true
	case a.kind == "seen" && strings.HasPrefix(a.owner, a.team+"-"): // an inbox
		return reflect.TypeFor[bool](), true
	}
	example, known := recordKinds[a.kind]
	return reflect.TypeOf(example), known
}

// recordKinds has the kinds of record that format 1 had.
var recordKinds = map[string]any{
	"format": 0, "teams": "", "jobs": domain.Job{}, "intervals": 0, "due": domain.FeedRef{}, "schedule": int64(0),
	"team": domain.Team{}, "roster": roster{}, "users": domain.User{}, "tokens": domain.Token{},
	"sources": domain.Source{}, "subscriptions": domain.Subscription{}, "followers": domain.Subscription{},
	"window": []domain.Mark{}, "seen": domain.Mark{}, "story": []StoryEntry{},
	"alert": domain.Alert{}, "reading": domain.Reading{}, "signatures": []domain.Signature{}, "decisions": format1Decision{}, "days": nil,
	"outbox": format1Outbox{}, "deliveries": domain.Delivery{}, "mailbox": Mail{},
	"ratings": domain.Rating{}, "tally": nil, "model": domain.TeamModel{},
}

// format1Outbox adds the marks by which format 1 found its pending deliveries. They are not needed since
// those have rows of their own.
type format1Outbox struct {
	domain.Outbox
	Request struct {
		domain.Request
		From string `cbor:"from"`
	} `cbor:"Request"`
	Progress struct {
		domain.Progress
		Waits map[string]any `cbor:"Waits"`
	} `cbor:"Progress"`
}

// format1Decision adds the hashes that the contextual attributes were counted from. The team's Recent has them now.
type format1Decision struct {
	domain.Decision
	Trace any `cbor:"7,keyasint"`
}

// format1UserModel adds what is now in a Fit, or is no longer needed. The upgrade fits each model again.
type format1UserModel struct {
	domain.UserModel
	Fitted any `cbor:"1,keyasint"`
	Up     any `cbor:"2,keyasint"`
	Down   any `cbor:"3,keyasint"`
	Likes  any `cbor:"4,keyasint"`
	Trend  any `cbor:"6,keyasint"`
}

// A renamed field would otherwise be dropped in silence.
func TestNoFieldOfFormat1IsLost(t *testing.T) {
	fixture := Must(bolt.Open(Unzip(t, "testdata/format1/table.db.gz", t.TempDir()), func() time.Time { return time.Time{} }, bolt.Options{NoSync: true}))
	defer fixture.Close()
	strict := Must(cbor.DecOptions{ExtraReturnErrors: cbor.ExtraDecErrorUnknownField}.DecMode())
	items, _, err := fixture.Scan(t.Context(), table.Key{}, math.MaxInt)
	found := map[string]bool{}
	for _, item := range Must(items, err) {
		found[addressOf(item.Key).kind] = true
		if kind, known := recordType(item.Key); !known {
			t.Errorf("%v is of no known kind", item.Key)
		} else if kind != nil {
			if err := strict.Unmarshal(item.Data, reflect.New(kind).Interface()); err != nil {
				t.Errorf("%v: %v", item.Key, err)
			}
		}
	}
	for kind := range recordKinds {
		if !found[kind] {
			t.Errorf("the fixture has no %s", kind)
		}
	}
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

	"lists":  {domain.WordList{}},
	"roster": {roster{}},
	"team":   {domain.Team{}},
	"tokens": {domain.Token{}},
	"users":  {domain.User{}},

	"followers":     {domain.Subscription{}},
	"moved":         {""},
	"refused":       {domain.RefusedPush{}},
	"seen":          {domain.Mark{}, true, ""},
	"sources":       {domain.Source{}},
	"subscriptions": {domain.Subscription{}},
	"window":        {[]domain.Mark{}},

	"alert":      {domain.Alert{}},
	"bylink":     {[]string{}},
	"bysource":   {},
	"days":       {},
	"decisions":  {domain.Decision{}},
	"indexing":   {indexing{}},
	"reading":    {domain.Reading{}},
	"recent":     {domain.Recent{}},
	"signatures": {[]domain.Signature{}},
	"story":      {[]StoryEntry{}},
	"text":       {""},

	"bundles":    {domain.Bundle{}},
	"deliveries": {domain.Delivery{}},
	"mailbox":    {Mail{}},
	"outbox":     {domain.Outbox{}},
	"pending":    {domain.Delivery{}},

	"examples": {domain.Example{}},
	"fits":     {domain.Fits{}},
	"model":    {domain.TeamModel{}, domain.UserModel{}},
	"ratings":  {domain.Rating{}},
	"tally":    {},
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
			if !field.IsExported() {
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
