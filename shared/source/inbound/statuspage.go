package inbound

import (
	"cmp"
	"encoding/json"
	"net/url"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
	"feedme/shared/source/statuspage"
)

// statuspagePost is a change to an incident or to a component on Atlassian's Statuspage.
type statuspagePost struct {
	Meta     struct{ Unsubscribe string }
	Incident *struct {
		ID, Name, Status, Impact, Shortlink string
		Updates                             []statuspageUpdate `json:"incident_updates"`
	}
	Component struct{ ID, Name string }
	Change    struct {
		ID      string
		Status  string `json:"new_status"`
		Created string `json:"created_at"`
	} `json:"component_update"`
}

type statuspageUpdate struct {
	ID, Body string
	Created  string `json:"created_at"`
}

func isStatuspage(fields object) bool {
	isIncident := fields.child("incident").hasText("name", "status")
	isChange := fields.child("component").hasText("name") && fields.child("component_update").hasText("new_status")
	return fields.child("page") != nil && (isIncident || isChange)
}

func statuspageAlert(raw json.RawMessage) Pushed {
	post := decodeLoosely[statuspagePost](raw)
	pushed := post.componentChange()
	status := statuspage.Status{ID: post.Component.ID, State: post.Change.Status}
	if post.Incident != nil {
		pushed = post.incidentUpdate()
		status = statuspage.Status{ID: post.Incident.ID, State: post.Incident.Status}
	}
	alert := &pushed.Alert
	status.Annotate(alert)
	alert.Operational = !status.IsRoutine()
	// Only this link names the vendor. The rest of it would let any reader end the subscription.
	if page, err := url.Parse(post.Meta.Unsubscribe); err == nil && page.Host != "" {
		alert.Title = "[" + page.Hostname() + "] " + alert.Title
		alert.URL = cmp.Or(alert.URL, "https://"+page.Host+"/")
	}
	return pushed
}

func (p statuspagePost) componentChange() Pushed {
	alert := domain.Alert{
		Title:      p.Component.Name + ": " + spaced(p.Change.Status),
		Attributes: map[string]domain.Value{},
	}
	alert.Published, _ = feed.ParseDate(p.Change.Created)
	setText(alert.Attributes, "component", p.Component.Name)
	return Pushed{Key: p.Change.ID, Alert: alert}
}

func (p statuspagePost) incidentUpdate() Pushed {
	incident := p.Incident
	alert := domain.Alert{
		Title:      incident.Name + ": " + spaced(incident.Status),
		URL:        incident.Shortlink,
		Attributes: map[string]domain.Value{},
	}
	setText(alert.Attributes, "impact", incident.Impact)
	var latest statuspageUpdate
	for _, update := range incident.Updates {
		created, _ := feed.ParseDate(update.Created)
		if latest.ID == "" || created.After(alert.Published) {
			latest = update
			alert.Published = created
		}
	}
	alert.Summary = latest.Body
	pushed := Pushed{Alert: alert}
	if latest.ID != "" {
		pushed.Key = domain.HashID(32, latest.ID, incident.Status, latest.Body)
	}
	return pushed
}

// spaced turns a name such as major_outage into words.
func spaced(name string) string { return strings.ReplaceAll(name, "_", " ") }
