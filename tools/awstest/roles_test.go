//go:build aws

package awstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"feedme/tools/template"
)

// permission is an IAM action on one resource.
type permission struct{ action, resource string }

// needs lists the permissions that IAM asks of a call.
func needs(service, operation string, in request) (all []permission) {
	onTable := func(action, table string) {
		all = append(all, permission{"dynamodb:" + action, template.ARN("dynamodb", "table/"+table)})
	}
	switch {
	case service == "sqs": // a batch is allowed by the action on one message
		all = append(all, permission{"sqs:" + strings.TrimSuffix(operation, "Batch"), template.ARN("sqs", path.Base(in.QueueURL))})
	case service == "ssm":
		for _, name := range in.Names {
			all = append(all, permission{"ssm:" + operation, template.ARN("ssm", "parameter"+name)})
		}
	case service != "dynamodb":
		all = append(all, permission{service + ":" + operation, "*"})
	case operation == "TransactWriteItems":
		for _, action := range in.TransactItems {
			for kind, a := range action {
				onTable(kind+"Item", a.TableName)
			}
		}
	case in.RequestItems != nil:
		for table := range in.RequestItems {
			onTable(operation, table)
		}
	default:
		onTable(operation, in.TableName)
	}
	return all
}

// oneOrMore is a list in a policy, where a list of one is written bare.
type oneOrMore []string

func (list *oneOrMore) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = fmt.Appendf(nil, "[%s]", data)
	}
	return json.Unmarshal(data, (*[]string)(list))
}

// roles has, for each function, the permissions of its role and whether each has been used. The
// stack's policies have no wildcard, condition or denial, so a permission must be there as it is.
type roles struct {
	mu   sync.Mutex
	used map[string]map[permission]bool
}

func (s *stack) readRoles() *roles {
	r := &roles{used: map[string]map[permission]bool{}}
	for name, f := range s.functions {
		r.used[name] = map[permission]bool{}
		for _, id := range s.template.OfType("AWS::IAM::Policy") {
			var policy struct {
				Roles          []string
				PolicyDocument struct {
					Statement []struct{ Action, Resource oneOrMore }
				}
			}
			must(s.T, s.template.Properties(id, &policy))
			if !slices.Contains(policy.Roles, strings.TrimSuffix(f.Role, ".Arn")) {
				continue
			}
			for _, statement := range policy.PolicyDocument.Statement {
				for _, action := range statement.Action {
					for _, resource := range statement.Resource {
						r.used[name][permission{action, resource}] = false
					}
				}
			}
		}
	}
	return r
}

// authorize records a function's call. Any other caller is the test, which may do anything.
func (r *roles) authorize(caller string, needed []permission) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	role, isFunction := r.used[caller]
	if !isFunction {
		return nil
	}
	for _, p := range needed {
		if _, allowed := role[p]; !allowed {
			return fmt.Errorf("the role of %s does not allow %s on %s", caller, p.action, p.resource)
		}
		role[p] = true
	}
	return nil
}

// actions lists what a function has called.
func (r *roles) actions(function string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	actions := map[string]bool{}
	for p, used := range r.used[function] {
		if used {
			actions[p.action] = true
		}
	}
	return slices.Sorted(maps.Keys(actions))
}

// neverSentTo lists the queues to which a function may send and has not.
func (r *roles) neverSentTo(function string) (queues []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for p, used := range r.used[function] {
		if p.action == "sqs:SendMessage" && !used {
			queues = append(queues, p.resource)
		}
	}
	return queues
}
