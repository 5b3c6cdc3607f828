package notify

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash"
	"net/http"
	"strconv"
	"strings"
	"time"

	"feedme/shared/domain"
)

// webhook posts to the user's own program, as Standard Webhooks specifies.
var webhook = Kind{
	Name:    domain.Webhook,
	Label:   "Webhook",
	Help:    "Give the address at which your own program takes a signed JSON POST for each alert.",
	Calm:    CalmIfAsked,
	compose: composeWebhook,
}

const secretPrefix = "whsec_"

// NewSecret returns a secret that signs a webhook's requests.
func NewSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // never fails, by its contract
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

type webhookEvent struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      any       `json:"data"`
}

func composeWebhook(to domain.Destination, m Message) (request, error) {
	body, err := json.Marshal(webhookEvent{Type: m.Type, Timestamp: m.Time.UTC(), Data: webhookData(m)})
	if err != nil {
		return request{}, fmt.Errorf("encoding the message: %w", err)
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(to.Secret, secretPrefix))
	if err != nil {
		return request{}, fmt.Errorf("the signing secret is not valid, so replace it: %w", err)
	}
	return request{url: to.URL, body: body, signer: &signer{id: m.ID, mac: hmac.New(sha256.New, key)}}, nil
}

// signer signs one try of a message.
type signer struct {
	id  string
	mac hash.Hash
}

func (s *signer) sign(header http.Header, body []byte, now time.Time) {
	timestamp := strconv.FormatInt(now.Unix(), 10)
	s.mac.Write([]byte(s.id + "." + timestamp + "."))
	s.mac.Write(body)
	header.Set("Webhook-Id", s.id)
	header.Set("Webhook-Timestamp", timestamp)
	header.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(s.mac.Sum(nil)))
}

func webhookData(m Message) any {
	if item, ok := m.Single(); ok {
		return webhookAlert(item)
	}
	alerts := []any{}
	var held []any
	for _, item := range m.Items {
		if item.Held {
			held = append(held, webhookAlert(item))
		} else {
			alerts = append(alerts, webhookAlert(item))
		}
	}
	list := object{"heading": m.Heading, "alerts": alerts, "more": m.More, "more_url": m.MoreURL}
	if m.Type == TypeDigest {
		list["held"] = m.HeldCount
	}
	if len(held) > 0 { // apart from the others, or a program would take them for alerts that were kept
		list["check_in"] = object{"alerts": held, "none_url": m.NoneURL}
	}
	return list
}

func webhookAlert(item Item) any {
	if item.Data == nil {
		return item // a test has no history item behind it
	}
	return item.Data
}
