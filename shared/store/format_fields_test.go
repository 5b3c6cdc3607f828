package store

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt"
)

// retiredFields are the fields that a released format stored and that their type no longer has, as TYPE.TAG. Add one
// only if nothing needs it any more, or if a migration reads it. Keep them in alphabetical order.
var retiredFields = []string{
	// The hashes that the contextual attributes were counted from are now in the team's Recent.
	"Decision.7",

	// The upgrade turns these into an outbox's Health and LastTest.
	"Progress.Recovered", "Progress.Trouble", "Progress.Worked", "Request.tested",

	// Check-ins, which everyone gets, have replaced the best held alerts of a digest.
	"Digest.held", "Progress.HeldSince",

	// Pending deliveries now have rows of their own, and need no marks to be found by.
	"Progress.Waits",
	"Request.from",

	// Fitted parts that the filter no longer has. The upgrade fits each model again.
	"Taste.6", "TeamModel.10",

	// These are now in a Fit, or no longer needed. The upgrade fits each model again.
	"UserModel.1", "UserModel.2", "UserModel.3", "UserModel.4", "UserModel.6",
	"Taste.6", "TeamModel.10",
}

// A renamed field would otherwise be dropped in silence.
func TestNoFieldOfAReleasedFormatIsLost(t *testing.T) {
	for format := 1; format < FormatVersion; format++ {
		path := Unzip(t, fmt.Sprintf("testdata/format%d/table.db.gz", format), t.TempDir())
		fixture := Must(bolt.Open(path, func() time.Time { return time.Time{} }, bolt.Options{NoSync: true}))
		items, _, err := fixture.Scan(t.Context(), table.Key{}, math.MaxInt)
		lost := map[string]bool{}
		for _, item := range Must(items, err) {
			for _, field := range lostFields(t, item) {
				lost[field] = true
			}
		}
		for field := range lost {
			t.Errorf("format %d stored %s, which is no longer read; migrate it, or add it to retiredFields", format, field)
		}
		if err := fixture.Close(); err != nil {
			t.Error(err)
		}
	}
}

// lostFields lists the fields of an item that are neither read nor retired. Of the types that the item's kind may
// hold, it tries the one that loses least.
func lostFields(t *testing.T, item table.Item) []string {
	types, known := storedTypes[addressOf(item.Key).kind]
	if !known {
		t.Errorf("%v is of no known kind", item.Key)
	}
	if len(types) == 0 {
		return nil
	}
	var losses [][]string
	for _, example := range types {
		record := reflect.TypeOf(example)
		if decoding.Unmarshal(item.Data, reflect.New(record).Interface()) == nil {
			unread := unreadFields(Must(Decode[any](item)), record)
			isRetired := func(field string) bool { return slices.Contains(retiredFields, field) }
			losses = append(losses, slices.DeleteFunc(unread, isRetired))
		}
	}
	if len(losses) == 0 {
		t.Errorf("%v no longer decodes", item.Key)
		return nil
	}
	return slices.MinFunc(losses, func(a, b []string) int { return len(a) - len(b) })
}

// unreadFields lists, at any depth, the keys of a stored value that a type has no field for.
func unreadFields(stored any, into reflect.Type) (unread []string) {
	if into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	members, _ := stored.([]any)
	entries, _ := stored.(map[any]any)
	switch into.Kind() {
	case reflect.Slice, reflect.Array:
		for _, member := range members {
			unread = append(unread, unreadFields(member, into.Elem())...)
		}
	case reflect.Map:
		for _, value := range entries {
			unread = append(unread, unreadFields(value, into.Elem())...)
		}
	case reflect.Struct:
		for key, value := range entries {
			tag := fmt.Sprint(key)
			if field, found := fieldTagged(into, tag); found {
				unread = append(unread, unreadFields(value, field)...)
			} else {
				unread = append(unread, into.Name()+"."+tag)
			}
		}
	}
	return unread
}

func fieldTagged(record reflect.Type, tag string) (reflect.Type, bool) {
	for _, field := range reflect.VisibleFields(record) {
		name, _, _ := strings.Cut(field.Tag.Get("cbor"), ",")
		if strings.EqualFold(name, tag) { // as the decoder compares them
			return field.Type, true
		}
	}
	return nil, false
}
