package outbox

import (
	"context"
	"encoding/json"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/notify/link"
	"feedme/shared/store"
)

// webhookData is the `data` of a webhook.
type webhookData struct {
	domain.Item
	Links link.Links `json:"links"`
}

// items returns what a message says of each delivery's alert. A delivery whose alert has left the
// history is marked as failed.
func (r *run) items(ctx context.Context, deliveries []domain.Delivery) (map[string]notify.Item, error) {
	ids := make([]string, len(deliveries))
	for i, d := range deliveries {
		ids[i] = d.Alert
	}
	decisions, err := r.Store.DecisionsByID(ctx, r.user, ids)
	if err != nil {
		return nil, err
	}
	alerts, err := r.Store.Alerts(ctx, r.user.Team, ids)
	if err != nil {
		return nil, err
	}
	items := make(map[string]notify.Item, len(ids))
	for i, id := range ids {
		alert, hasAlert := alerts[id]
		decision, hasDecision := decisions[id]
		if !hasAlert || !hasDecision {
			attempted(&deliveries[i], r.Now(), notify.Result{Answer: "the alert left the history before it could be sent"})
			deliveries[i].State = domain.Failed
		} else {
			items[id] = r.item(alert, decision, deliveries[i].Held)
		}
	}
	return items, nil
}

func (r *run) item(alert domain.Alert, decision domain.Decision, held bool) notify.Item {
	data := webhookData{domain.NewItem(alert, decision), link.Link{OutboxRef: r.wake.OutboxRef, Subject: alert.ID}.URLs(r.BaseURL, r.destination.LinkKey)}
	item := notify.Item{
		AlertID: alert.ID, Title: alert.Title, URL: alert.URL, Source: data.SourceTitle, Summary: alert.Summary,
		Reason: chatReason(decision), Held: held,
	}
	if alert.Source != domain.NoticeSource {
		item.Up, item.Down, item.Open = data.Links.Up, data.Links.Down, data.Links.Open
		if r.destination.TrackOpens && alert.URL != "" {
			item.URL = data.Links.Open
		}
	}
	if r.destination.Kind == domain.Webhook {
		item.Data = data
	}
	return item
}

// chatReason is the reason in a few words. It is the same for a spot check as for what the model kept,
// because a reader who could tell them apart would rate them differently and bias the miss rate.
func chatReason(d domain.Decision) string {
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

// messageID is the same on every try. Ids sort by arrival, which orders the desktop's mailbox.
func (r *run) messageID(first, last string) string {
	return "msg_" + first + domain.HashID(10, r.destination.ID, last)
}

func (r *run) single(d domain.Delivery, item notify.Item) notify.Message {
	return notify.Message{ID: r.messageID(d.Alert, d.Alert), Type: notify.TypeDelivered, Time: d.Queued, Items: []notify.Item{item}}
}

func (s *Step) sendTo(ctx context.Context, ref domain.OutboxRef, to domain.Destination, message notify.Message) (notify.Result, error) {
	if to.Kind != domain.Desktop {
		return s.Sender.Send(ctx, to, message), nil
	}
	body, err := json.Marshal(message)
	if err == nil {
		err = s.Store.PostMail(ctx, ref, store.Mail{ID: message.ID, JSON: body})
	}
	return notify.Result{OK: err == nil, Answer: "left for the desktop monitor"}, err
}

// SendTest sends a test message at once, past the outbox, and returns the service's answer.
func (s *Step) SendTest(ctx context.Context, ref domain.OutboxRef, to domain.Destination) (notify.Result, error) {
	item := notify.Item{Title: "FeedMe is connected", URL: s.BaseURL + "/", Source: "FeedMe", Summary: "This is a test. Alerts that pass your filter will arrive here."}
	item.Data = map[string]string{"title": item.Title, "summary": item.Summary}
	id := "msg_" + domain.AlertID(s.Now(), 0, domain.RandomID(16))
	return s.sendTo(ctx, ref, to, notify.Message{ID: id, Type: notify.TypeTest, Time: s.Now(), Items: []notify.Item{item}})
}
