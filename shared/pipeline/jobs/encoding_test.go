package jobs

import (
	standard "encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/goccy/go-json"

	"feedme/shared/domain"
)

// fill gives every part of a value something other than zero.
func fill(v reflect.Value) {
	switch {
	case !v.CanSet():
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Date(2026, time.March, 2, 12, 0, 0, 540, time.UTC)))
	case v.Type() == reflect.TypeFor[standard.RawMessage]():
		v.SetBytes([]byte(`{"a":[1]}`))
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0)) // the second stays zero
	case v.Kind() == reflect.Map:
		key, element := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		fill(key)
		fill(element)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, element)
	case v.Kind() == reflect.String:
		v.SetString(`<Grüße> & "日本" \ 🙂`)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

// A queue may hold the messages of a release that used encoding/json.
func TestEveryPartOfAJobIsWrittenAndReadAsEncodingJSONDoes(t *testing.T) {
	var job domain.Job
	fill(reflect.ValueOf(&job).Elem())
	want, wantErr := standard.Marshal(job)
	got, err := json.Marshal(job)
	if string(got) != string(want) || err != nil || wantErr != nil {
		t.Fatalf("wrote %s (%v), want %s (%v)", got, err, want, wantErr)
	}

	var read, wantRead domain.Job
	err, wantErr = json.Unmarshal(want, &read), standard.Unmarshal(want, &wantRead)
	if !reflect.DeepEqual(read, wantRead) || err != nil || wantErr != nil {
		t.Errorf("read %+v (%v), want %+v (%v)", read, err, wantRead, wantErr)
	}
}
