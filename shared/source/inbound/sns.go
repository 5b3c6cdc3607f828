package inbound

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/source/feed"
)

const snsMessageID = "X-Amz-Sns-Message-Id"

// snsEnvelope is what SNS posts over HTTPS. Its signature is not checked: the inbox's token vouches for it.
type snsEnvelope struct {
	Type, MessageID, TopicArn, Subject, Message, Timestamp, SubscribeURL string

	MessageAttributes map[string]struct{ Value string }
}

func isSNS(fields object) bool { return fields.has("Type", "MessageId", "TopicArn") }

func parseSNS(raw json.RawMessage, mapping domain.Mapping) (Push, error) {
	envelope := decodeLoosely[snsEnvelope](raw)
	topic := lastPart(envelope.TopicArn)
	var push Push
	var alert domain.Alert
	switch envelope.Type {
	case "SubscriptionConfirmation":
		if !confirmsAtSNS(envelope.SubscribeURL) {
			return Push{}, domain.ErrInvalid.Errorf("SubscribeURL is not a confirmation at one of SNS's own hosts")
		}
		push.ConfirmURL = envelope.SubscribeURL
		alert.Title = "This inbox is now subscribed to the SNS topic " + topic
	case "UnsubscribeConfirmation":
		alert.Title = "The SNS topic " + topic + " has stopped sending to this inbox"
	default:
		alert = envelope.alert(mapping)
	}

	if alert.Attributes == nil {
		alert.Attributes = map[string]domain.Value{}
	}
	setText(alert.Attributes, "sns_topic", topic)
	for name, attribute := range envelope.MessageAttributes {
		setText(alert.Attributes, name, attribute.Value)
	}
	if alert.Published.IsZero() {
		alert.Published, _ = feed.ParseDate(envelope.Timestamp)
	}
	push.Alerts = []Pushed{{Key: envelope.MessageID, Alert: alert}}
	return push, nil
}

// alert reads a notification. It refuses none, since SNS would not send it again.
func (e snsEnvelope) alert(mapping domain.Mapping) domain.Alert {
	fallback := "A message from the SNS topic " + lastPart(e.TopicArn)
	message := json.RawMessage(strings.TrimSpace(e.Message))
	if objectOf(message) != nil {
		if pushed, err := parseValue(message, mapping); err == nil {
			return pushed.Alert
		}
		return eventAlert(cmp.Or(e.Subject, fallback), "", message)
	}
	if e.Subject != "" {
		return domain.Alert{Title: e.Subject, Summary: e.Message}
	}
	title, summary := headline(e.Message)
	return domain.Alert{Title: cmp.Or(title, fallback), Summary: summary}
}

// snsHost names a region exactly, since sns.s3.amazonaws.com and the like would be someone's bucket.
var snsHost = regexp.MustCompile(`^sns\.[a-z]{2}(-[a-z]+)+-\d+\.amazonaws\.com(\.cn)?$`)

func confirmsAtSNS(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" || u.User != nil || !snsHost.MatchString(u.Host) {
		return false
	}
	return u.Query().Get("Action") == "ConfirmSubscription"
}

// lastPart returns the name at the end of an ARN.
func lastPart(arn string) string { return arn[strings.LastIndexAny(arn, ":/")+1:] }
