package config

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

// The actions of a step.
const (
	Add    = "add"
	Change = "change"
	Remove = "remove"
)

// Step is one difference between a deployment and a file. It holds no secret.
type Step struct {
	Action string `json:"action"`
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	// Fields names what a change changes.
	Fields []string `json:"fields,omitempty"`
	Line   int      `json:"line,omitempty"`
	// Advice is for whoever ran the step.
	Advice string `json:"advice,omitempty"`

	run func(context.Context, client.Client) error
}

// Run makes the step's request.
func (s Step) Run(ctx context.Context, c client.Client) error { return s.run(ctx, c) }

func (s Step) String() string {
	description := s.Kind + " " + s.Name
	if len(s.Fields) > 0 {
		description += " (" + strings.Join(s.Fields, ", ") + ")"
	}
	return description
}

// Plan makes a deployment match a file, if its steps are run in order.
type Plan struct {
	Steps []Step
	// Removals take away what the file lacks, and come after the steps.
	Removals []Step
	// Unset lists the variables that are not set, and whose secrets stay as the server has them.
	Unset []string
}

type planner struct {
	State
	Plan
	Mistakes
	getenv func(string) string
	// routable has the lower-case name of each destination that a route may name.
	routable map[string]bool
	// byPublicAddress finds a feed whose address has a variable that export wrote.
	byPublicAddress map[string]wire.Subscription
	// claimed has the line of the entry for each thing in the file, by its id or, if it is new, its name.
	claimed map[string]int
}

// Plan compares a file with the state. With prune, routes may name only destinations that will stay.
func (s State) Plan(file File, getenv func(string) string, prune bool) (Plan, error) {
	p := &planner{State: s, getenv: getenv, routable: map[string]bool{}, claimed: map[string]int{}}
	for _, d := range s.destinations {
		p.routable[strings.ToLower(d.Name)] = !prune || file.Destinations == nil
	}
	p.byPublicAddress = map[string]wire.Subscription{}
	for _, sub := range s.subscriptions {
		p.byPublicAddress[publicAddress(sub)] = sub
	}
	for _, entry := range file.Destinations {
		p.destination(entry)
	}
	p.planRules(file.Rules) // before the sources, so that no new one's alerts get past a rule
	for _, entry := range file.Feeds {
		p.feed(entry)
	}
	for _, entry := range file.Inboxes {
		p.inbox(entry)
	}
	p.removals(file)
	slices.Sort(p.Unset)
	p.Unset = slices.Compact(p.Unset)
	return p.Plan, p.orNil()
}

// claim reports whether an entry is the first for its thing.
func (p *planner) claim(kind, key string, lines Lines) bool {
	if first, ok := p.claimed[kind+key]; ok {
		p.add(lines.of(""), "this is the same %s as on line %d; keep one of them", kind, first)
		return false
	}
	p.claimed[kind+key] = lines.of("")
	return true
}

func request(method, path string, body any) func(context.Context, client.Client) error {
	return func(ctx context.Context, c client.Client) error {
		_, err := client.Call[client.None](ctx, c, method, path, body)
		return err
	}
}

// patch adds a step if the change, whose nil fields are left out of its JSON, has any field.
func (p *planner) patch(kind, name string, lines Lines, path string, change any) {
	var fields map[string]json.RawMessage
	body, _ := json.Marshal(change) // plain structs always encode
	if json.Unmarshal(body, &fields) == nil && len(fields) > 0 {
		p.Steps = append(p.Steps, Step{Action: Change, Kind: kind, Name: name, Fields: slices.Sorted(maps.Keys(fields)), Line: lines.of(""), run: request(http.MethodPatch, path, body)})
	}
}

func (p *planner) removals(file File) {
	remove := func(managed bool, kind, id, name, path string) {
		if _, ok := p.claimed[kind+id]; managed && !ok {
			p.Removals = append(p.Removals, Step{Action: Remove, Kind: kind, Name: name, run: func(ctx context.Context, c client.Client) error {
				if _, ok := p.claimed[kind+id]; ok {
					return ErrWanted
				}
				return request(http.MethodDelete, path, nil)(ctx, c)
			}})
		}
	}
	for _, r := range p.rules {
		remove(file.Rules != nil && r.Expires.IsZero(), "rule", r.ID, r.When, "/v1/rules/"+r.ID)
	}
	managed := map[string]bool{"feed": file.Feeds != nil, "inbox": file.Inboxes != nil}
	for _, sub := range p.subscriptions {
		remove(managed[string(sub.Kind)], string(sub.Kind), sub.Source, sub.Title, "/v1/subscriptions/"+sub.ID)
	}
	for _, d := range p.destinations {
		remove(file.Destinations != nil, "destination", d.ID, d.Name, "/v1/destinations/"+d.ID)
	}
}

// ErrWanted answers the removal of a feed that an address in the file turned out to lead to. It stays.
var ErrWanted = errors.New("an address in the file leads to it")

// secret expands a field that must not be written out. It returns the name of a variable that is unset.
func (p *planner) secret(written, field string, line int) (value, unset string) {
	if written != "" && !reference.MatchString(written) {
		p.add(line, "%s is a secret, and does not belong in the file; write ${NAME}, and set NAME in the environment", field)
	}
	return expand(written, p.getenv)
}

// without deals with an unset variable: what exists keeps its secret, and what is new cannot be made.
func (p *planner) without(variable string, exists bool, line int) {
	if exists {
		p.Unset = append(p.Unset, variable)
	} else {
		p.add(line, "%s is not set in the environment, and the server does not have this secret yet", variable)
	}
}

// maxName is the server's limit on names and titles.
const maxName = 100

// tidy cleans names as the server does, so that a second run finds no difference.
func tidy(names []string) []string {
	clean := []string{}
	for _, name := range names {
		name = text.Shorten(text.Line(name), maxName)
		if name != "" && !slices.ContainsFunc(clean, func(c string) bool { return strings.EqualFold(c, name) }) {
			clean = append(clean, name)
		}
	}
	return clean
}

// reroute checks a route, and returns it if it differs from the one with the given ids.
func (p *planner) reroute(ids, names []string, lines Lines) *[]string {
	names = tidy(names)
	for _, name := range names {
		if !p.routable[strings.ToLower(name)] {
			p.add(lines.of("to"), "there is no destination %q; add it under destinations", name)
		}
	}
	if slices.EqualFunc(p.route(ids), names, strings.EqualFold) {
		return nil
	}
	return &names
}
