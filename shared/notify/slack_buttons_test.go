package notify

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
)

func TestEachAlertOfADigestHasButtonsInPlaceOfLinks(t *testing.T) {
	to := domain.Destination{Kind: domain.Slack, SigningSecret: "secret"}
	digest := papers(TypeDigest, 50)
	var alerts []string
	for i := range digest.Items {
		alert := domain.AlertID(time.Unix(1e9, 0), i, "")
		ref := domain.OutboxRef{Team: "default", User: "abcdef", Destination: "0123456789"}
		links := link.Link{OutboxRef: ref, Subject: alert}.URLs("https://feedme.example.com", "key")
		digest.Items[i].Up, digest.Items[i].Down = links.Up, links.Down
		alerts = append(alerts, alert)
	}
	shown := Capacity(to, digest)
	post, err := slack.request(to, keepFirst(digest, shown))
	var sent domain.SlackMessage
	if err != nil || json.Unmarshal(post.body, &sent) != nil {
		t.Fatalf("the request is %s, with the error %v", post.body, err)
	}
	if got := AlertsWithButtons(sent); shown < 8 || !slices.Equal(got, alerts[:shown]) {
		t.Errorf("of %d alerts, these have buttons: %v", shown, got)
	}
	if strings.Contains(string(post.body), link.AlertPath) || len(post.body) > slackMessageLimit-slackRoomForVotes {
		t.Errorf("the message has links, or no room for votes: %s", post.body)
	}

	digest.Plain = true // Slack has refused the blocks, so only links can be had
	post, _ = slack.request(to, digest)
	expect(t, string(post.body), fmt.Sprint("<", digest.Items[0].Down, "|"))
}
