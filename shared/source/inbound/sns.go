package inbound

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/source/feed"
)

const snsMessageID = "X-Amz-Sns-Message-Id"

// snsEnvelope is what SNS posts over HTTPS. Its signature is not checked: the inbox's token vouches for it.
type snsEnvelope struct {
	Type, MessageID, TopicArn, Subject, Message, Timestamp, SubscribeURL string

	MessageAttributes map[string]struct{ Value string }
}

func isSNS(fields object) bool { return fields.hasText("Type", "MessageId", "TopicArn") }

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

	push.Alerts = []Pushed{envelope.pushed(withOwnTitle(alert, objectOf(raw)))}
	return push, nil
}

// pushed adds to an alert what the envelope says.
func (e snsEnvelope) pushed(alert domain.Alert) Pushed {
	if alert.Attributes == nil {
		alert.Attributes = map[string]domain.Value{}
	}
	setText(alert.Attributes, "sns_topic", lastPart(e.TopicArn))
	if !strings.Contains(alert.Title, e.Subject) {
		setText(alert.Attributes, "sns_subject", e.Subject)
	}
	for name, attribute := range e.MessageAttributes {
		setText(alert.Attributes, name, attribute.Value)
	}
	if alert.Published.IsZero() {
		alert.Published, _ = feed.ParseDate(e.Timestamp)
	}
	return Pushed{Key: e.MessageID, Alert: alert}
}

// alert reads a notification. It refuses none, since SNS would not send it again.
func (e snsEnvelope) alert(mapping domain.Mapping) domain.Alert {
	fallback := joinParts(" ", "A message from the SNS topic", lastPart(e.TopicArn))
	message := json.RawMessage(strings.TrimSpace(e.Message))
	fields := objectOf(message)
	if fields == nil {
		if text.Line(e.Subject) != "" {
			return domain.Alert{Title: e.Subject, Summary: e.Message}
		}
		title, summary := headline(e.Message)
		return domain.Alert{Title: cmp.Or(text.Line(title), fallback), Summary: summary}
	}
	pushed, err := parseValue(message, mapping)
	if err != nil {
		return eventAlert(cmp.Or(e.Subject, fallback), "", message)
	}
	_, known := senderOf(fields)
	if !known && mapping.Title == "" && fields.title() == "" && text.Line(e.Subject) != "" {
		// The subject is a better title than the first line of the text.
		fields.take("title")
		fields["title"], _ = json.Marshal(e.Subject) // a string always encodes
		pushed, _ = ownAlert(fields)                 // it has a title
	}
	return pushed.Alert
}

// isRawSNS reports whether SNS has posted a bare message, with the envelope in the headers.
func isRawSNS(header http.Header) bool {
	return header.Get(snsMessageID) != "" && !strings.HasSuffix(header.Get("X-Amz-Sns-Message-Type"), "Confirmation")
}

// rawSNSDelivery completes what was read of a bare message. One that was refused is read again as a notification.
func rawSNSDelivery(request Request, read Push, refusal error) Push {
	envelope := snsEnvelope{
		MessageID: request.Header.Get(snsMessageID),
		TopicArn:  request.Header.Get("X-Amz-Sns-Topic-Arn"),
		Message:   strings.ToValidUTF8(string(request.Body), "\uFFFD"),
	}
	if refusal != nil {
		return pushOf(envelope.pushed(envelope.alert(request.Mapping)))
	}
	for i, own := range read.Alerts {
		read.Alerts[i].Alert = envelope.pushed(own.Alert).Alert
	}
	if len(read.Alerts) == 1 && read.Alerts[0].Key == "" {
		read.Alerts[0].Key = envelope.MessageID
	}
	return read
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
