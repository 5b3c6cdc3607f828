package config

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

const header = `# Apply this with: feedme apply FILE
# ${NAME} stands for a secret in the environment. Where one is not set, what the server has stays.

`

// Write writes the state as a file, in a stable order and without secrets, defaults or what expires.
func (s State) Write(w io.Writer) error {
	var file File
	taken := map[string]bool{}
	for _, d := range s.destinations {
		entry := Destination{Name: d.Name, Kind: d.Kind, ChatID: d.ChatID, TrackOpens: d.TrackOpens}
		usual := usualFor(d.Kind)
		entry.Calm, entry.DailyCap, entry.OneTap = changed(usual.Calm, d.Calm), changed(usual.DailyCap, d.DailyCap), changed(usual.OneTap, d.OneTap)
		if d.Kind != domain.Desktop {
			if entry.URL = variable("destination", d.Name); taken[entry.URL] {
				entry.URL = variable("destination", d.Name, domain.HashID(4, d.Name))
			}
			taken[entry.URL] = true
		}
		file.Destinations = append(file.Destinations, entry)
	}
	for _, sub := range s.subscriptions {
		if sub.Kind == domain.Feed {
			file.Feeds = append(file.Feeds, s.feedEntry(sub))
		} else {
			file.Inboxes = append(file.Inboxes, s.inboxEntry(sub))
		}
	}
	for _, r := range s.rules {
		if r.Expires.IsZero() {
			file.Rules = append(file.Rules, Rule{When: r.When, Action: r.Action, To: s.route(r.Destinations)})
		}
	}
	slices.SortFunc(file.Destinations, func(a, b Destination) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(file.Feeds, func(a, b Feed) int { return strings.Compare(a.URL+a.Source, b.URL+b.Source) })
	slices.SortFunc(file.Inboxes, func(a, b Inbox) int { return strings.Compare(a.Name+a.Source, b.Name+b.Source) })

	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(file), encoder.Close())
}

// usualFor is a new destination of a kind.
func usualFor(kind domain.DestinationKind) wire.Destination {
	return wire.Destination{Kind: kind, Calm: kind != domain.Webhook, DailyCap: domain.DefaultDailyCap, OneTap: notify.OneTap(kind)}
}

// changed is nil if nothing changes, which leaves the field out of a file or a request.
func changed[T comparable](from, to T) *T {
	if from == to {
		return nil
	}
	return &to
}

func (s State) following(sub wire.Subscription) Following {
	f := Following{Topics: sub.Topics, To: s.route(sub.Destinations), Edits: sub.Edits}
	if sub.Renamed {
		f.Title = sub.Title
	}
	if sub.Mode != domain.Auto {
		f.Mode = sub.Mode
	}
	if sub.Timing != domain.Instant {
		f.Timing = sub.Timing
	}
	return f
}

func (s State) feedEntry(sub wire.Subscription) Feed {
	entry := Feed{URL: publicAddress(sub), Following: s.following(sub), Interval: changed(0, sub.Interval), Private: sub.Private, Headers: map[string]string{}}
	twin := func(other wire.Subscription) bool { return other.URL == sub.URL && other.ID != sub.ID }
	if sub.URLMasked || slices.ContainsFunc(s.subscriptions, twin) {
		entry.Source = sub.Source
	}
	for _, name := range sub.Headers {
		entry.Headers[name] = feedVariable(sub.URL, name)
	}
	return entry
}

func (s State) inboxEntry(sub wire.Subscription) Inbox {
	entry := Inbox{Name: sub.Title, Following: s.following(sub)}
	if i := slices.IndexFunc(s.inboxes, func(inbox wire.Inbox) bool { return inbox.ID == sub.Source }); i >= 0 {
		entry.Name = s.inboxes[i].Name
	}
	if len(s.inboxesNamed(entry.Name)) != 1 {
		entry.Source = sub.Source
	}
	return entry
}
