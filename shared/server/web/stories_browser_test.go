//go:build browser

package web_test

import (
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
)

func TestBrowserUnfoldsAStory(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	chat := hosttest.AddOutlet(u, domain.Slack)
	hosttest.Tell(u, "The Courier", hosttest.FirstTelling)
	second := hosttest.Tell(u, "Island Herald", hosttest.SecondTelling)
	hosttest.Tell(u, "Gazette", "A library opens in the old mill", hosttest.ThirdTelling)
	a.SetClock(hosttest.Start.Add(20 * time.Hour))
	a.Advance(2 * time.Minute)
	messages := chat.Messages(3)

	b := signedInTab(u)
	b.lookAt("story-digest", strings.TrimPrefix(hosttest.ListPageLink.FindString(messages[2].Body), a.URL))
	b.lookAt("story-link", hosttest.ThumbUpLink.FindString(messages[0].Body))
	b.lookAt("story-alert", "/alerts/"+second.ID)
	b.open("/")
	b.click(".story > summary")
	b.look("story-history")
	b.submit(".unfold button")
	b.sees("1 other telling")
	b.reloadAndGoBack()
}
