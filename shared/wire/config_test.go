package wire

import (
	"reflect"
	"strings"
	"testing"
)

// Without a tag, the YAML library would name a field after its Go name.
func TestEveryFieldOfAConfigSaysHowTheFileHasIt(t *testing.T) {
	expectYAMLTags(t, reflect.TypeFor[Config]())
}

func expectYAMLTags(t *testing.T, kind reflect.Type) {
	switch kind.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Map:
		expectYAMLTags(t, kind.Elem())
	case reflect.Struct:
		for field := range kind.Fields() {
			tag := field.Tag.Get("yaml")
			if tag == "" {
				name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				t.Errorf(`%v.%s needs the tag yaml:"%s,omitempty", or yaml:"-" to keep it out of the file`, kind, field.Name, name)
			}
			if tag != "" && tag != "-" {
				expectYAMLTags(t, field.Type)
			}
		}
	}
}
