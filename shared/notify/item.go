package notify

import (
	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

func isCritical(item Item) bool {
	return item.Priority == domain.Critical && !item.Resolved && !item.Held
}

func hasThumbs(item Item) bool { return item.Up != "" && item.Down != "" }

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
		Alert:     alert,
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
func WithLinks(item Item, links link.Links) Item {
	if !hasThumbs(item) {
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
