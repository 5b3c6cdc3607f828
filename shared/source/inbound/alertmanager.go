package inbound

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
)

// monitoringAlert is an alert from Alertmanager, or from Grafana, which adds to the same layout.
type monitoringAlert struct {
	Status, Fingerprint, StartsAt, EndsAt            string
	GeneratorURL, SilenceURL, DashboardURL, PanelURL string
	Labels, Annotations                              map[string]string
	Values                                           map[string]float64
}

func isAlertmanager(fields object) bool {
	isGroup := fields.has("receiver") || fields.has("groupKey") || fields.has("status")
	if !isGroup || !bytes.HasPrefix(fields["alerts"], []byte("[")) {
		return false
	}
	if len(firstMembers(fields["alerts"], 1)) == 0 {
		return fields.has("groupKey") && fields.title() == ""
	}
	first := firstObject(fields["alerts"])
	return len(first.child("labels")) > 0 || len(first.child("annotations")) > 0
}

func parseAlertmanager(raw json.RawMessage) (Push, error) {
	group := decodeLoosely[struct {
		Status, ExternalURL, Title string
		Alerts                     []json.RawMessage
	}](raw)
	// Alert ids have room for 65,536 in a batch. Real alerts reach domain.MaxWebhookBytes long before.
	if len(group.Alerts) > 1<<16 {
		return Push{}, errTooLarge
	}
	var push Push
	for i, member := range group.Alerts {
		a := decodeLoosely[monitoringAlert](member)
		if len(a.Labels) == 0 && len(a.Annotations) == 0 {
			return Push{}, domain.ErrInvalid.Errorf(`alert %d of %d has no "labels"; `+
				"send the webhook of Alertmanager or Grafana as it is by default", i+1, len(group.Alerts))
		}
		a.Status = cmp.Or(a.Status, group.Status)
		pushed := a.pushed(group.ExternalURL)
		setText(pushed.Alert.Attributes, "group_title", group.Title) // Grafana's, which covers all of the alerts
		push.Alerts = append(push.Alerts, pushed)
	}
	return push, nil
}

func (a monitoringAlert) pushed(home string) Pushed {
	state := firing
	if a.Status == "resolved" {
		state = resolved
	}
	key := domain.HashID(32, fmt.Sprintf("%q", a.Labels), a.Fingerprint)
	alert := state.alert(a.subject(), key)
	alert.URL = firstLink(a.PanelURL, a.DashboardURL, a.GeneratorURL, home)
	alert.Summary = a.text(alert.Title)
	maps.Copy(alert.Attributes, a.attributes())

	started, _ := feed.ParseDate(a.StartsAt)
	alert.Published = started
	if state == resolved {
		alert.Published, _ = feed.ParseDate(a.EndsAt)
	}
	// The labels say what is alerting. After a gap in Prometheus it resolves and fires again with the same start,
	// so only a repeat of its latest state is no news. The start is cut to seconds, because Alertmanager's
	// versions differ in precision.
	return Pushed{
		Key:   key,
		State: state.status() + " " + started.Format(time.RFC3339),
		Alert: alert,
	}
}

// grafanaProblems are the names that Grafana gives, in place of its rule's, when the rule cannot be evaluated.
var grafanaProblems = map[string]string{"DatasourceNoData": "no data for ", "DatasourceError": "query error in "}

// subject is like "DiskFull on db1:9100: Disk is 95% full".
func (a monitoringAlert) subject() string {
	subject := cmp.Or(a.Labels["alertname"], "alert")
	if problem, ok := grafanaProblems[subject]; ok && a.Labels["rulename"] != "" {
		subject = problem + a.Labels["rulename"]
	}
	summary := a.Annotations["summary"]
	where := cmp.Or(a.Labels["instance"], a.Labels["pod"], a.Labels["service"], a.Labels["job"])
	if !strings.Contains(summary, where) {
		subject += " on " + where
	}
	return joinParts(": ", subject, summary)
}

// text has what the annotations say in words. The summary is in the title, and is repeated only if there is
// nothing else or the title will be cut.
func (a monitoringAlert) text(title string) string {
	details := slices.Compact([]string{a.Annotations["description"], a.Annotations["message"]})
	if strings.Join(details, "") == "" || feed.Tidy(domain.Alert{Title: title}).Title != text.Line(title) {
		details = append([]string{a.Annotations["summary"]}, details...)
	}
	return joinParts("\n", details...)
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
		setText(attributes, name, value)
	}
	if own, ok := attributes["status"]; ok { // that name says whether the alert is firing
		attributes["label_status"] = own
		delete(attributes, "status")
	}
	return attributes
}
