// Package template reads the synthesized stack and creates its table and queues on local
// services, so that local runs and tests use what a deployment would.
package template

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
)

// Template is a CloudFormation template with every parameter at its default.
type Template struct {
	Parameters map[string]struct{ Default string }
	Conditions map[string]any
	Resources  map[string]struct {
		Type       string
		Properties any
	}
	Outputs map[string]struct {
		Condition string
		Value     any
	}

	// values has what Ref and Fn::GetAtt give, under "ID" and "ID.ATTRIBUTE".
	values map[string]string
}

// Read reads a template in JSON. Its HTTP API is taken to be at apiURL.
func Read(path, apiURL string) (*Template, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t := &Template{
		values: map[string]string{"AWS::Partition": "aws", "AWS::Region": region, "AWS::AccountId": account},
	}
	if err := json.Unmarshal(data, t); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for name, parameter := range t.Parameters {
		t.values[name] = parameter.Default
	}
	for _, id := range t.OfType("AWS::ApiGatewayV2::Api") {
		t.values[id+".ApiEndpoint"] = apiURL
	}
	return t, nil
}

// OfType lists the logical ids of the resources of one type.
func (t *Template) OfType(kind string) []string {
	ids := slices.Sorted(maps.Keys(t.Resources))
	return slices.DeleteFunc(ids, func(id string) bool { return t.Resources[id].Type != kind })
}

// Properties decodes a resource's properties, with their functions evaluated. A reference to a resource
// that was not created stands for itself, as "ID" or "ID.ATTRIBUTE".
func (t *Template) Properties(id string, into any) error {
	data, err := json.Marshal(t.evaluate(t.Resources[id].Properties))
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("the properties of %s: %w", id, err)
	}
	return nil
}

// OutputValues returns the outputs whose conditions hold.
func (t *Template) OutputValues() map[string]string {
	values := map[string]string{}
	for name, output := range t.Outputs {
		if output.Condition == "" || t.evaluate(t.Conditions[output.Condition]) == true {
			values[name] = fmt.Sprint(t.evaluate(output.Value))
		}
	}
	return values
}

func (t *Template) evaluate(node any) any {
	switch node := node.(type) {
	case []any:
		list := make([]any, len(node))
		for i, member := range node {
			list[i] = t.evaluate(member)
		}
		return list
	case map[string]any:
		object := map[string]any{}
		for key, member := range node {
			object[key] = t.evaluate(member)
			if result, ok := t.call(key, object[key]); ok {
				return result
			}
		}
		return object
	}
	return node
}

// call knows the functions that the stack uses. Any other stays an object, which fails to decode.
func (t *Template) call(function string, argument any) (any, bool) {
	args, _ := argument.([]any)
	switch function {
	case "Ref":
		return t.value(argument.(string)), true
	case "Fn::GetAtt":
		return t.value(join(args, ".")), true
	case "Fn::Join":
		return join(args[1].([]any), args[0].(string)), true
	case "Fn::Equals":
		return args[0] == args[1], true
	case "Fn::Not":
		return args[0] == false, true
	case "Fn::If":
		if t.evaluate(t.Conditions[args[0].(string)]) == true {
			return args[1], true
		}
		return args[2], true
	}
	return nil, false
}

func (t *Template) value(name string) string {
	if value, ok := t.values[name]; ok {
		return value
	}
	return name
}

func join(parts []any, separator string) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = fmt.Sprint(part)
	}
	return strings.Join(texts, separator)
}

// Function is a Lambda function's settings.
type Function struct {
	MemorySize, Timeout int
	Role                string
	Layers              []string
	Environment         struct{ Variables map[string]string }
}

// LocalFunction returns a function's settings, with the two variables added that a local run needs.
func (t *Template) LocalFunction(name, endpoint string) (f Function, err error) {
	if err := t.Properties(name, &f); err != nil {
		return f, err
	}
	if f.Environment.Variables == nil {
		return f, fmt.Errorf("the template has no function %s", name)
	}
	f.Environment.Variables["AWS_ENDPOINT_URL"] = endpoint
	f.Environment.Variables["FEEDME_ALLOW_PRIVATE"] = "true"
	return f, nil
}
