package inbound

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

// alarmChange is a CloudWatch alarm's change of state, under the names that it has in an SNS message.
type alarmChange struct {
	AlarmName, AlarmDescription, AlarmArn, AWSAccountID string
	NewStateValue, NewStateReason, StateChangeTime      string

	Trigger struct {
		alarmMetric
		// Metrics is set instead by an alarm on an expression.
		Metrics []struct{ MetricStat struct{ Metric alarmMetric } }
	}
}

type alarmMetric struct {
	MetricName, Namespace string
	Dimensions            []alarmDimension
}

type alarmDimension struct{ Name, Value string }

func isCloudWatchAlarm(fields object) bool { return fields.hasText("AlarmName", "NewStateValue") }

func cloudWatchAlarm(raw json.RawMessage) Pushed {
	change := decodeLoosely[alarmChange](raw)
	metrics := []alarmMetric{change.Trigger.alarmMetric}
	for _, query := range change.Trigger.Metrics {
		metrics = append(metrics, query.MetricStat.Metric)
	}
	return Pushed{Alert: change.alert(metrics)}
}

// alert describes the change. Where the metrics differ in an attribute, the first one gives it.
func (c alarmChange) alert(metrics []alarmMetric) domain.Alert {
	state := firing
	switch c.NewStateValue {
	case "OK":
		state = resolved
	case "INSUFFICIENT_DATA":
		state = noData
	}
	alert := state.alert(c.AlarmName, c.AlarmName, c.AlarmArn)
	alert.Summary = joinParts(" ", c.AlarmDescription, c.NewStateReason)
	alert.Published, _ = feed.ParseDate(c.StateChangeTime)

	for _, metric := range slices.Backward(metrics) {
		for _, dimension := range metric.Dimensions {
			setText(alert.Attributes, dimension.Name, dimension.Value)
		}
		setText(alert.Attributes, "metric", metric.MetricName)
		setText(alert.Attributes, "namespace", metric.Namespace)
	}
	setText(alert.Attributes, "alertname", c.AlarmName)
	setText(alert.Attributes, "account", c.AWSAccountID)
	// An ARN reads arn:aws:cloudwatch:REGION:ACCOUNT:alarm:NAME. Other partitions have other consoles.
	if arn := strings.Split(c.AlarmArn, ":"); len(arn) > 3 && arn[1] == "aws" {
		region := arn[3]
		setText(alert.Attributes, "region", region)
		alert.URL = fmt.Sprintf("https://console.aws.amazon.com/cloudwatch/home?region=%s#alarmsV2:alarm/%s",
			url.QueryEscape(region), url.PathEscape(c.AlarmName))
	}
	return alert
}

// eventBridgeAlarm reads the same change from the detail of an EventBridge event.
func eventBridgeAlarm(event eventBridgeEnvelope) domain.Alert {
	detail := decodeLoosely[struct {
		AlarmName     string
		State         struct{ Value, Reason string }
		Configuration struct {
			Description string
			Metrics     []struct{ MetricStat struct{ Metric eventMetric } }
		}
	}](event.Detail)
	change := alarmChange{
		AlarmName:        detail.AlarmName,
		AlarmDescription: detail.Configuration.Description,
		AWSAccountID:     event.Account,
		NewStateValue:    detail.State.Value,
		NewStateReason:   detail.State.Reason,
		StateChangeTime:  event.Time,
	}
	if len(event.Resources) > 0 {
		change.AlarmArn = event.Resources[0]
	}
	var metrics []alarmMetric
	for _, query := range detail.Configuration.Metrics {
		metrics = append(metrics, query.MetricStat.Metric.alarmMetric())
	}
	return change.alert(metrics)
}

// eventMetric is a metric as EventBridge writes it.
type eventMetric struct {
	Name, Namespace string
	Dimensions      map[string]string
}

func (m eventMetric) alarmMetric() alarmMetric {
	metric := alarmMetric{MetricName: m.Name, Namespace: m.Namespace}
	for name, value := range m.Dimensions {
		metric.Dimensions = append(metric.Dimensions, alarmDimension{Name: name, Value: value})
	}
	return metric
}
