package config

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"sync"

	"feedme/shared/service/internal/edit"
)

// A field of a wire change sets the field with the same name in a stored record: DestinationChange.Calm sets
// Destination.Calm. The functions here rely on that, so that a new setting is planned and exported without being
// named in this package.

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
		if name != "-" && name != "" && field.Type.Kind() == reflect.Pointer {
			fields = append(fields, fileField{StructField: field, inFile: name})
		}
	}
	fileFieldsByType.Store(change, fields)
	return fields
}

// settingsOf returns the change that sets each of the file's fields as a record has it.
func settingsOf[Change any](record any) Change {
	var change Change
	target := reflect.ValueOf(&change).Elem()
	for _, field := range fileFields(target.Type()) {
		stored := reflect.ValueOf(record).FieldByName(field.Name)
		if !stored.IsValid() || stored.Type() != field.Type.Elem() {
			continue
		}
		value := reflect.New(stored.Type())
		value.Elem().Set(stored)
		target.FieldByIndex(field.Index).Set(value)
	}
	return change
}

// difference returns the change that turns one record into another.
func difference[Change any](from, to any) Change {
	old := reflect.ValueOf(settingsOf[Change](from))
	change := settingsOf[Change](to)
	target := reflect.ValueOf(&change).Elem()
	for _, field := range fileFields(target.Type()) {
		value := target.FieldByIndex(field.Index)
		if sameSetting(old.FieldByIndex(field.Index), value) {
			value.SetZero()
		}
	}
	return change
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

// merged returns a change with the fields of top, and those of base that top lacks.
func merged[Change any](base, top Change) Change {
	target := reflect.ValueOf(&top).Elem()
	for _, field := range fileFields(target.Type()) {
		if value := target.FieldByIndex(field.Index); value.IsNil() {
			value.Set(reflect.ValueOf(base).FieldByIndex(field.Index))
		}
	}
	return top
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
