package notify

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

// Item is one alert in a message. Its text is plain, and any part may be absent.
type Item struct {
	AlertID string `json:"alert_id,omitempty"`
	Title   string `json:"title"`
	// URL is where the title leads.
	URL     string   `json:"url,omitempty"`
	Authors []string `json:"authors,omitempty"`
	Source  string   `json:"source,omitempty"`
	Summary string   `json:"summary,omitempty"`
	Reason  string   `json:"reason,omitempty"`
	// Up, Down and Open are signed links, which act on a POST with an empty body.
	Up   string `json:"up,omitempty"`
	Down string `json:"down,omitempty"`
	Open string `json:"open,omitempty"`
	// Held marks, in a digest, the best of what was held.
	Held bool `json:"held,omitempty"`
	// Priority says how loudly the alert arrives. Empty means normal.
	Priority domain.Priority `json:"priority,omitempty"`
	// Resolved marks the end of a problem, which never pages anyone.
	Resolved bool `json:"resolved,omitempty"`
	// Data is the alert as a webhook gets it.
	Data any `json:"data,omitempty"`
	// Published is the alert's own date.
	Published time.Time `json:"published,omitzero"`
	// Topics are those of the user's subscription. Only feed and custom destinations get them.
	Topics []string `json:"topics,omitempty"`

	// Local is the time on the user's clock. Only a custom destination's body reads it and the whole alert.
	Local time.Time `json:"-"`
	alert domain.Alert
}

func (item Item) critical() bool {
	return item.Priority == domain.Critical && !item.Resolved && !item.Held
}

func (item Item) hasThumbs() bool { return item.Up != "" && item.Down != "" }

// record is an alert as programs get it: its history item, and its signed links.
type record struct {
	domain.Item
	Links link.Links `json:"links"`
}

// NewItem returns what a message to a destination says of a decided alert.
func NewItem(alert domain.Alert, decision domain.Decision, to domain.Destination, links link.Links) Item {
	history := domain.NewItem(alert, decision)
	item := Item{
		AlertID:   alert.ID,
		Title:     alert.Title,
		URL:       alert.URL,
		Authors:   alert.Authors,
		Source:    history.SourceTitle,
		Summary:   alert.Summary,
		Reason:    shortReason(decision),
		Priority:  decision.Priority,
		Resolved:  alert.Resolved,
		Published: alert.Published,
		alert:     alert,
	}
	if alert.Resolved {
		item.Priority = domain.Low
	}
	if alert.Source != domain.NoticeSource {
		item.Up = links.Up
		item.Down = links.Down
		item.Open = links.Open
	}
	if to.TrackOpens && item.URL != "" && item.Open != "" {
		item.URL = item.Open
	}
	if to.Kind == domain.Webhook {
		item.Data = record{Item: history, Links: links}
	}
	return item
}

// WithLinks returns an item that has new signed links in place of those that it had.
func (item Item) WithLinks(links link.Links) Item {
	if !item.hasThumbs() {
		return item
	}
	if item.URL == item.Open {
		item.URL = links.Open
	}
	item.Up = links.Up
	item.Down = links.Down
	item.Open = links.Open
	return item
}

// shortReason is the reason in a few words. It is the same for a spot check as for what the model kept,
// because a reader who could tell them apart would rate them differently and bias the miss rate.
func shortReason(d domain.Decision) string {
	switch d.Reason.By {
	case domain.ByModel, domain.ByWarmUp, domain.BySpotCheck, domain.ByShadow:
		if d.Verdict == domain.Hold {
			return "Held by your filter"
		}
		return "Passed your filter"
	case domain.ByNotice:
		return ""
	default:
		return d.Reason.Text
	}
}
