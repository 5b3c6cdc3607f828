package inbound

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strconv"

	"feedme/shared/domain"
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

func isUptimeKuma(fields object) bool { return fields.has("heartbeat", "monitor", "msg") }

func uptimeKumaAlert(raw json.RawMessage) Pushed {
	post := decodeLoosely[uptimeKumaPost](raw)
	beat := post.Heartbeat
	monitor := post.Monitor
	if beat == nil || beat.Status == kumaMaintenance { // a test, a certificate that expires, or planned work
		title, summary := headline(post.Msg)
		return Pushed{Alert: domain.Alert{Title: joinParts(": ", "Uptime Kuma", title), Summary: summary}}
	}

	id := strconv.Itoa(beat.MonitorID)
	alert := firing.alert(monitor.Name+" is down", id, monitor.Name)
	if beat.Status == kumaUp {
		alert = resolved.alert(monitor.Name+" is up", id, monitor.Name)
	}
	alert.Summary = beat.Msg
	alert.Published, _ = feed.ParseDate(beat.Time)
	if address, err := url.Parse(monitor.URL); err == nil {
		address.User = nil // a check's address may carry a password or a key
		address.RawQuery = ""
		alert.URL = address.String()
	}
	for _, tag := range monitor.Tags {
		alert.Tags = append(alert.Tags, tag.Name)
		setText(alert.Attributes, tag.Name, tag.Value)
	}
	setText(alert.Attributes, "alertname", monitor.Name)
	setText(alert.Attributes, "monitor_type", monitor.Type)
	setText(alert.Attributes, "instance", monitor.Hostname)

	pushed := Pushed{Alert: alert}
	if beat.Time != "" {
		pushed.Key = fmt.Sprintln("kuma", id, monitor.Name, beat.Status, beat.Time)
	}
	return pushed
}
