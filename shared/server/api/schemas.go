package api

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// newSchemas returns a registry that also knows the types that write their own JSON.
func newSchemas() huma.Registry {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Value](), reflect.TypeFor[attribute]())
	schemas.RegisterTypeAlias(reflect.TypeFor[wire.Feedback](), reflect.TypeFor[feedback]())
	return schemas
}

func stringList() *huma.Schema {
	return &huma.Schema{Type: huma.TypeArray, Items: &huma.Schema{Type: huma.TypeString}}
}

type attribute struct{}

func (attribute) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{
		{Type: huma.TypeString}, {Type: huma.TypeNumber}, {Type: huma.TypeBoolean}, stringList(),
	}}
}

type feedback struct{}

func (feedback) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{
		Type: huma.TypeObject,
		Description: "Numbers known only after reading: likes, relevant and novel (1 to 5), " +
			"readable and authoritative (0 or 1), time_on_page_ms, and any other action. topics is a list of names.",
		Properties:           map[string]*huma.Schema{"topics": stringList()},
		AdditionalProperties: true,
	}
}

// content describes a body of a raw route.
func content[T any](a *api, mediaType string) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{mediaType: {Schema: schemaOf[T](a)}}
}

func schemaOf[T any](a *api) *huma.Schema {
	return a.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[T](), true, "")
}

// jsonResponse describes an answer of a raw route.
func jsonResponse[T any](a *api, description string) *huma.Response {
	return &huma.Response{Description: description, Content: content[T](a, jsonType)}
}

// fileBody describes a request whose body is a file as the user has it.
func fileBody(a *api, usualType string) *huma.RequestBody {
	return &huma.RequestBody{
		Required:    true,
		Description: "The file, under any content type.",
		Content:     content[string](a, usualType),
	}
}
