package inbound

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/source/feed"
)

// uptimeKumaPost names only the few fields of the monitor that are read. The others include its passwords.
type uptimeKumaPost struct {
	Msg       string
	Heartbeat *struct {
		MonitorID, Status int
		Time, Msg         string
	}
	Monitor struct {
		Name, URL, Type, Hostname string
		Tags                      []struct{ Name, Value string }
	}
}

// Uptime Kuma's statuses, besides 0 for down and 2 for pending.
const (
	kumaUp          = 1
	kumaMaintenance = 3
)

func isUptimeKuma(fields object) bool {
	isBeat := fields.child("heartbeat").has("status") && fields.child("monitor").hasText("name")
	isNotice := string(fields["heartbeat"]) == "null" && fields.hasText("msg") &&
		(string(fields["monitor"]) == "null" || fields.child("monitor") != nil)
	return isBeat && fields.has("msg") || isNotice
}

var quotedAddress = regexp.MustCompile(`(?i)\b[a-z][a-z0-9+]*://[^\s"'<>\]]+`)

// withoutKeys masks the addresses in a text. A monitored one may carry a password or a key, and Uptime Kuma quotes
// it in errors and in notices about certificates. People also use it as the monitor's name.
func withoutKeys(s string) string { return quotedAddress.ReplaceAllStringFunc(s, outbound.Mask) }

func uptimeKumaAlert(raw json.RawMessage) Pushed {
	post := decodeLoosely[uptimeKumaPost](raw)
	beat := post.Heartbeat
	monitor := post.Monitor
	if beat == nil || beat.Status == kumaMaintenance { // a test, a certificate that expires, or planned work
		title, summary := headline(withoutKeys(post.Msg))
		return Pushed{Alert: domain.Alert{Title: joinParts(": ", "Uptime Kuma", title), Summary: summary}}
	}

	id := strconv.Itoa(beat.MonitorID)
	name := withoutKeys(monitor.Name)
	alert := firing.alert(name+" is down", id, monitor.Name)
	if beat.Status == kumaUp {
		alert = resolved.alert(name+" is up", id, monitor.Name)
	}
	alert.Summary = withoutKeys(beat.Msg)
	alert.Published, _ = feed.ParseDate(beat.Time)
	alert.URL = outbound.Mask(monitor.URL)
	for _, tag := range monitor.Tags {
		alert.Tags = append(alert.Tags, tag.Name)
		setText(alert.Attributes, tag.Name, tag.Value)
	}
	setText(alert.Attributes, "alertname", name)
	setText(alert.Attributes, "monitor_type", monitor.Type)
	setText(alert.Attributes, "instance", monitor.Hostname)

	pushed := Pushed{Alert: alert}
	if beat.Time != "" {
		pushed.Key = fmt.Sprintln("kuma", id, monitor.Name, beat.Status, beat.Time)
	}
	return pushed
}
