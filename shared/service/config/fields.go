package config

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"feedme/shared/domain"
	"feedme/shared/service/internal/edit"
	"feedme/shared/wire"
)

// A field of a wire change sets the field with the same name in a stored record: DestinationChange.Calm sets
// Destination.Calm. The functions here rely on that, so that a new setting is planned and exported without being
// named in this package. A field that does not fit is a mistake in the program: it panics on any export, and so
// fails the tests, where skipping it would leave the setting out of users' files.

func userSettings(s domain.Settings) wire.SettingsChange { return settingsOf[wire.SettingsChange](s) }

func ruleSettings(r domain.Rule) wire.RuleChange { return settingsOf[wire.RuleChange](r) }

func destinationSettings(d domain.Destination) wire.DestinationChange {
	return settingsOf[wire.DestinationChange](d)
}

// followingSettings has the subscription first, since the title in a file is the user's and not the publisher's.
func followingSettings(sub domain.Subscription, source domain.Source) wire.SubscriptionChange {
	return settingsOf[wire.SubscriptionChange](sub, source)
}

// plannedByHand are the fields of a file that have no stored field of their own, and so have code in this package.
var plannedByHand = []string{"SubscriptionChange.Credentials", "SubscriptionChange.Shared"}

// fileField is a field of a change that is a setting of its own in the file.
type fileField struct {
	reflect.StructField
	inFile string
}

// fileFieldsByType keeps what fileFields found, since a file may have thousands of entries of one type.
var fileFieldsByType sync.Map

func fileFields(change reflect.Type) []fileField {
	if known, ok := fileFieldsByType.Load(change); ok {
		return known.([]fileField)
	}
	var fields []fileField
	for _, field := range reflect.VisibleFields(change) {
		name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if name == "-" || slices.Contains(plannedByHand, change.Name()+"."+field.Name) {
			continue
		}
		if name == "" || field.Type.Kind() != reflect.Pointer {
			panic(fmt.Sprintf(`%s.%s must be a pointer with a yaml name, have yaml:"-", or be plannedByHand`,
				change, field.Name))
		}
		fields = append(fields, fileField{StructField: field, inFile: name})
	}
	fileFieldsByType.Store(change, fields)
	return fields
}

// settingsOf returns the change that sets each of the file's fields to its value in the first record that has it.
func settingsOf[Change any](records ...any) Change {
	var change Change
	target := reflect.ValueOf(&change).Elem()
	for _, field := range fileFields(target.Type()) {
		stored := storedField(field.Name, records)
		if !stored.IsValid() || stored.Type() != field.Type.Elem() {
			panic(fmt.Sprintf("%s.%s needs a stored field of the same name, of type %s",
				target.Type(), field.Name, field.Type.Elem()))
		}
		value := reflect.New(stored.Type())
		value.Elem().Set(stored)
		target.FieldByIndex(field.Index).Set(value)
	}
	return change
}

func storedField(name string, records []any) reflect.Value {
	for _, record := range records {
		if stored := reflect.ValueOf(record).FieldByName(name); stored.IsValid() {
			return stored
		}
	}
	return reflect.Value{}
}

// difference takes the whole settings of two records, and returns the change that turns one into the other.
func difference[Change any](from, to Change) Change {
	old := reflect.ValueOf(from)
	target := reflect.ValueOf(&to).Elem()
	for _, field := range fileFields(target.Type()) {
		value := target.FieldByIndex(field.Index)
		if sameSetting(old.FieldByIndex(field.Index), value) {
			value.SetZero()
		}
	}
	return to
}

// sameSetting compares two pointers as JSON, where a nested list that is empty equals one that is nil.
func sameSetting(a, b reflect.Value) bool {
	encode := func(v reflect.Value) string {
		encoded, _ := json.Marshal(v.Interface()) // settings are plain data
		if slices.Contains([]string{"[]", "{}"}, string(encoded)) {
			return "null"
		}
		return string(encoded)
	}
	return reflect.DeepEqual(a.Interface(), b.Interface()) || encode(a) == encode(b)
}

// fieldsOf returns the file's names for the fields that a change has, sorted.
func fieldsOf(change any) []string {
	var names []string
	for _, field := range fileFields(reflect.TypeOf(change)) {
		if !reflect.ValueOf(change).FieldByIndex(field.Index).IsNil() {
			names = append(names, field.inFile)
		}
	}
	slices.Sort(names)
	return names
}

// valueOf reads a field of a change, where nil is the zero value.
func valueOf[T any](field *T) T {
	var value T
	edit.Set(&value, field)
	return value
}
