package inbound

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

// alarmChange is a CloudWatch alarm's change of state, under the names that it has in an SNS message.
type alarmChange struct {
	AlarmName, AlarmDescription, AlarmArn, AWSAccountID string
	NewStateValue, NewStateReason, StateChangeTime      string

	Trigger struct {
		MetricName, Namespace string
		Dimensions            []struct{ Name, Value string }
	}
}

func isCloudWatchAlarm(fields object) bool { return fields.has("AlarmName", "NewStateValue") }

func cloudWatchAlarm(raw json.RawMessage) Pushed {
	return Pushed{Alert: decodeLoosely[alarmChange](raw).alert()}
}

func (c alarmChange) alert() domain.Alert {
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

	for _, dimension := range c.Trigger.Dimensions {
		setText(alert.Attributes, dimension.Name, dimension.Value)
	}
	setText(alert.Attributes, "alertname", c.AlarmName)
	setText(alert.Attributes, "account", c.AWSAccountID)
	setText(alert.Attributes, "metric", c.Trigger.MetricName)
	setText(alert.Attributes, "namespace", c.Trigger.Namespace)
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
		Configuration struct{ Description string }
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
	return change.alert()
}
