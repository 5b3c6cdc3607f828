package wire

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// MaxConfigBytes bounds a configuration, as a file and as a request.
const MaxConfigBytes = 5 << 20

// Config is one user's set-up, as a YAML file holds it. Its entries are the requests that would make them, so a
// field of those with a yaml tag is a field of the file. A section that is nil is left alone.
//
// An address or a credential may have ${NAME} in it, which stands for a secret.
type Config struct {
	Settings     *SettingsChange     `json:"settings,omitempty" yaml:"settings"`
	Destinations []NewDestination    `json:"destinations,omitzero" yaml:"destinations" required:"false"`
	Feeds        []NewSubscription   `json:"feeds,omitzero" yaml:"feeds" required:"false"`
	Inboxes      []InboxEntry        `json:"inboxes,omitzero" yaml:"inboxes" required:"false"`
	Reader       *NewReader          `json:"reader,omitempty" yaml:"reader,omitempty"`
	Rules        []RuleChange        `json:"rules,omitzero" yaml:"rules" required:"false"`
	Lists        map[string][]string `json:"lists,omitzero" yaml:"lists" required:"false"`
}

// InboxEntry is an inbox of a Config, and how the user follows it.
type InboxEntry struct {
	Name               string `json:"name,omitempty" yaml:"name,omitempty" doc:"The inbox is made if the team has none of this name."`
	Source             string `json:"source,omitempty" yaml:"source,omitempty" maxLength:"100" doc:"Its id, where the name is not enough."`
	SubscriptionChange `yaml:",inline"`
}

// Variable matches a ${NAME} in a Config. Its group is the name.
var Variable = regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}`)

// Variables returns the names that a configuration's addresses and credentials refer to.
func (c Config) Variables() []string {
	var texts []string
	for _, d := range c.Destinations {
		if d.URL != nil {
			texts = append(texts, *d.URL)
		}
		if d.SigningSecret != nil {
			texts = append(texts, *d.SigningSecret)
		}
		if d.Headers != nil {
			texts = slices.AppendSeq(texts, maps.Values(*d.Headers))
		}
	}
	for _, feed := range c.Feeds {
		texts = append(texts, feed.URL)
		if feed.Credentials != nil {
			texts = append(texts, feed.Credentials.Username, feed.Credentials.Password)
			texts = slices.AppendSeq(texts, maps.Values(feed.Credentials.Headers))
		}
	}
	if c.Reader != nil {
		texts = append(texts, c.Reader.Password)
	}
	var names []string
	for _, match := range Variable.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		names = append(names, match[1])
	}
	return names
}

// Apply asks to make a user's set-up match a configuration.
type Apply struct {
	Config    Config            `json:"config"`
	Variables map[string]string `json:"variables,omitempty" doc:"The value of each ${NAME}. Where one is missing or empty, what the server has stays."`
	DryRun    bool              `json:"dry_run,omitempty" doc:"Change nothing."`
	Prune     bool              `json:"prune,omitempty" doc:"Also remove what the configuration lacks, in the sections that it has."`
	Cursor    string            `json:"cursor,omitempty" maxLength:"100" doc:"The next of the answer before."`
}

// Applied is what one request of an Apply did or, in a dry run, would do.
type Applied struct {
	Changes []Step   `json:"changes" nullable:"false"`
	Failed  []Step   `json:"failed" nullable:"false" doc:"Changes that were refused, such as adding a feed that is down."`
	Kept    []Step   `json:"kept" nullable:"false" doc:"What prune would remove. Only in the last answer."`
	Unset   []string `json:"unset,omitempty" doc:"Variables without a value, whose secrets stay as they are."`
	Next    string   `json:"next,omitempty" doc:"There is more to do. Send the same request with this cursor."`
}

// StepAction is what a Step does.
type StepAction string

// The actions of a step.
const (
	StepAdd    StepAction = "add"
	StepChange StepAction = "change"
	StepRemove StepAction = "remove"
)

// Step is one difference between a set-up and a configuration. It holds no secret.
type Step struct {
	Action StepAction `json:"action" enum:"add,change,remove"`
	Kind   string     `json:"kind" doc:"settings, destination, list, rule, feed, inbox or reader."`
	Name   string     `json:"name"`
	Fields []string   `json:"fields,omitempty" doc:"What a change changes."`
	At     string     `json:"at,omitempty" example:"config.feeds[2]" doc:"The entry that calls for it."`
	Advice string     `json:"advice,omitempty"`
	Error  string     `json:"error,omitempty" doc:"Why it was refused."`
}

func (s Step) String() string {
	description := strings.TrimSpace(s.Kind + " " + s.Name)
	if len(s.Fields) > 0 {
		description += " (" + strings.Join(s.Fields, ", ") + ")"
	}
	return description
}
