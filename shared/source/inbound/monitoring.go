package inbound

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

// monitoringAlert is an alert from Alertmanager, or from Grafana, which adds to the same layout.
type monitoringAlert struct {
	Status, Fingerprint, StartsAt, EndsAt            string
	GeneratorURL, SilenceURL, DashboardURL, PanelURL string
	Labels, Annotations                              map[string]string
	Values                                           map[string]float64
}

func parseMonitoring(raw json.RawMessage) (Push, error) {
	group := decodeLoosely[struct {
		Status, ExternalURL string
		Alerts              []json.RawMessage
	}](raw)
	// Alert ids have room for 65,536 in a batch. Real alerts reach domain.MaxWebhookBytes long before.
	if len(group.Alerts) > 1<<16 {
		return Push{}, errTooLarge
	}
	var push Push
	for i, member := range group.Alerts {
		a := decodeLoosely[monitoringAlert](member)
		if len(a.Labels) == 0 && len(a.Annotations) == 0 {
			return Push{}, domain.ErrInvalid.Errorf(`alert %d of %d has no "labels"; send the webhook of Alertmanager or Grafana `+
				"as it is by default", i+1, len(group.Alerts))
		}
		a.Status = cmp.Or(a.Status, group.Status, "firing")
		push.Alerts = append(push.Alerts, a.pushed(group.ExternalURL))
	}
	return push, nil
}

func (a monitoringAlert) pushed(home string) Pushed {
	started, _ := feed.ParseDate(a.StartsAt)
	alert := domain.Alert{
		Title:       a.title(),
		Summary:     cmp.Or(a.Annotations["description"], a.Annotations["message"], a.Annotations["summary"]),
		Published:   started,
		Attributes:  a.attributes(),
		Operational: true,
	}
	for _, link := range []string{a.PanelURL, a.DashboardURL, a.GeneratorURL, home} {
		if alert.URL == "" {
			alert.URL = feed.Tidy(domain.Alert{URL: link}).URL
		}
	}
	if a.Status == "resolved" {
		alert.Published, _ = feed.ParseDate(a.EndsAt)
	}
	// The labels say what is alerting and the start says which time, so a repeat has the key of the
	// first notice. The start is cut to seconds, because Alertmanager's versions differ in precision.
	return Pushed{Key: domain.HashID(32, fmt.Sprintf("%q", a.Labels), started.Format(time.RFC3339), a.Fingerprint, a.Status), Alert: alert}
}

// title is like "Firing: DiskFull on db1:9100: Disk is 95% full".
func (a monitoringAlert) title() string {
	state := "Firing"
	if a.Status == "resolved" {
		state = "Resolved"
	}
	title := state + ": " + cmp.Or(a.Labels["alertname"], "alert")
	summary := a.Annotations["summary"]
	if where := cmp.Or(a.Labels["instance"], a.Labels["pod"], a.Labels["service"], a.Labels["job"]); !strings.Contains(summary, where) {
		title += " on " + where
	}
	if summary != "" {
		title += ": " + summary
	}
	return title
}

func (a monitoringAlert) attributes() map[string]domain.Value {
	attributes := map[string]domain.Value{}
	for name, value := range a.Annotations {
		if name != "summary" && name != "description" && name != "message" && !strings.HasPrefix(name, "__") {
			setText(attributes, name, value)
		}
	}
	for name, value := range a.Values {
		attributes["value_"+strings.ToLower(name)] = domain.Number(value)
	}
	setText(attributes, "silence_url", a.SilenceURL)
	for name, value := range a.Labels {
		if name == "status" {
			name = "label_status"
		}
		setText(attributes, name, value)
	}
	setText(attributes, "status", a.Status)
	return attributes
}
