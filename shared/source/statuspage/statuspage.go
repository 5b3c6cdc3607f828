// Package statuspage describes an incident on Atlassian's Statuspage in one way, whether it came by webhook or
// in the page's Atom or RSS feed.
package statuspage

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
)

// Status is the state of an incident, a maintenance or a component.
type Status struct {
	// ID is Statuspage's own, which also ends the address of an incident's page.
	ID string
	// State is as the webhook spells it, such as investigating or in_progress.
	State string
}

var (
	endedStates   = []string{"resolved", "postmortem", "completed", "operational"}
	routineStates = []string{"scheduled", "in_progress", "verifying", "completed", "under_maintenance", "postmortem"}
)

// HasEnded reports whether the trouble or the maintenance is over.
func (s Status) HasEnded() bool { return slices.Contains(endedStates, s.State) }

// IsRoutine reports whether the state is news but no emergency, as maintenance and a postmortem are.
func (s Status) IsRoutine() bool { return slices.Contains(routineStates, s.State) }

// Label is the state as it starts a title.
func (s Status) Label() string {
	return strings.ToUpper(s.State[:1]) + strings.ReplaceAll(s.State[1:], "_", " ")
}

// Annotate gives an alert the attributes that every monitor's alerts have, so that a receiver can pair the end
// of an incident with its start.
func (s Status) Annotate(alert *domain.Alert) {
	attributes := map[string]domain.Value{}
	maps.Copy(attributes, alert.Attributes)
	if s.ID != "" {
		attributes["fingerprint"] = domain.Text(domain.HashID(20, "statuspage", s.ID))
	}
	if s.State != "" {
		attributes["state"] = domain.Text(s.State)
	}
	switch {
	case s.HasEnded():
		attributes["status"] = domain.Text("resolved")
	case !s.IsRoutine():
		attributes["status"] = domain.Text("firing")
	}
	alert.Attributes = attributes
	alert.Resolved = s.HasEnded()
}

const labels = "Investigating|Identified|Monitoring|Update|Resolved|Postmortem|Scheduled|In progress|Verifying|Completed"

var (
	incidentPage = regexp.MustCompile(`^https?://[^?#]*/incidents/([\w-]+)/?(?:[?#]|$)`)
	// updateStart is how an entry's text begins each update, as in "Jan 2, 12:30 UTC Resolved - ". Asking for
	// the time zone before the label tells it from the same word in an update's own text.
	updateStart = regexp.MustCompile(`(?:^|\b[A-Z]{2,5} ?|[+-]\d{2,4} ?)(` + labels + "|" + strings.ToUpper(labels) + `) ?- `)
)

// maxDateBytes is more than the dates before the first label can take, those of a planned maintenance included.
const maxDateBytes = 120

// OfEntry returns the status that a feed's entry tells of, and whether the entry is an incident at all.
// Such an entry links to the incident's page, and lists its updates, the latest first.
func OfEntry(alert domain.Alert) (Status, bool) {
	if !strings.Contains(alert.URL, "/incidents/") { // the quick way out for all other feeds
		return Status{}, false
	}
	page := incidentPage.FindStringSubmatch(alert.URL)
	text := cmp.Or(alert.Text, alert.Summary)
	updates := updateStart.FindAllStringSubmatchIndex(text, -1)
	if page == nil || len(updates) == 0 || updates[0][0] > maxDateBytes {
		return Status{}, false
	}
	for _, update := range updates {
		label := text[update[2]:update[3]]
		// "Update" heads an update that leaves the state as it was.
		if state := strings.ReplaceAll(strings.ToLower(label), " ", "_"); state != "update" {
			return Status{ID: page[1], State: state}, true
		}
	}
	return Status{ID: page[1]}, true
}
