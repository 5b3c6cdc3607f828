package outbox_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/internal/mailtest"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

// holder is a user whose filter holds what Marketing writes. Her clock starts at noon, and her digests are at 08:00.
type holder struct {
	*hosttest.Reader
	school *hosttest.School
}

func newHolder(t *testing.T) holder {
	s := hosttest.NewSchool(t, "ada")
	s.Teach()
	s.SetClock(hosttest.Start.AddDate(0, 0, 14)) // so that no check-in looks back to the lessons
	return holder{Reader: &hosttest.Reader{User: s.Users[0], News: s.Inbox}, school: s}
}

// liveADay brings an alert that is sent and twenty that are mostly held, and lets a day pass.
func (h holder) liveADay() {
	h.school.Push("Security", 1)
	h.school.Push("Marketing", 20)
	h.Doze(24*time.Hour-2*time.Minute, time.Hour)
}

// shown lists the held alerts that the history says a check-in showed, the latest first.
func (h holder) shown() []domain.Item {
	return slices.DeleteFunc(h.History(), func(item domain.Item) bool { return item.Outcome() != "Held, in a check-in" })
}

func checkInsTo(receiver *hosttest.Receiver) []hosttest.Request {
	return slices.DeleteFunc(receiver.Accepted(), func(r hosttest.Request) bool {
		return !strings.Contains(r.Body, notify.CheckInHeading) && !strings.Contains(r.Body, `"check_in"`)
	})
}

func onlyCheckInTo(t *testing.T, receiver *hosttest.Receiver) hosttest.Request {
	t.Helper()
	checkIns := checkInsTo(receiver)
	if len(checkIns) != 1 {
		t.Fatalf("%d check-ins came, want one", len(checkIns))
	}
	return checkIns[0]
}

var noneLink = regexp.MustCompile(hosttest.ListPageLink.String() + "/none")

func thumbsOf(items []domain.Item) (thumbs []domain.Thumb) {
	for _, item := range items {
		thumbs = append(thumbs, item.Rating)
	}
	return thumbs
}

var likedOnlyTheFirst = []domain.Thumb{domain.Up, domain.Down, domain.Down, domain.Down, domain.Down}

func TestEveryCalmDestinationGetsTheSameCheckIn(t *testing.T) {
	h := newHolder(t)
	var calm []hosttest.Outlet
	for _, kind := range []domain.DestinationKind{
		domain.Slack, domain.Discord, domain.Teams, domain.GoogleChat, domain.Mattermost, domain.Ntfy, domain.Webhook,
	} {
		outlet := hosttest.AddOutlet(h.User, kind)
		outlet.Change(wire.DestinationChange{Calm: new(true)})
		calm = append(calm, outlet)
	}
	program := hosttest.AddOutlet(h.User, domain.Webhook)
	h.liveADay()

	shown := h.shown()
	if len(shown) != 5 || len(shown[0].Deliveries) != len(calm) || len(checkInsTo(program.Receiver)) > 0 {
		t.Fatalf("the history has %+v", shown)
	}
	hosttest.ExpectSaid(t, shown[0].Deliveries[0].Text, "Shown in a check-in that was sent to “", "at 08:0")
	for _, outlet := range calm {
		message := onlyCheckInTo(t, outlet.Receiver)
		page := hosttest.ListPage(t, message)
		for _, item := range shown {
			hosttest.ExpectSaid(t, message.Body, item.Title)
			hosttest.ExpectSaid(t, page, item.ID)
		}
		thumbs := len(hosttest.ThumbUpLink.FindAllString(message.Body, -1))
		if !noneLink.MatchString(message.Body) || thumbs != 5 && outlet.Kind != domain.Ntfy {
			t.Errorf("%s lacks a link: %s", outlet.Name, message.Body)
		}
	}

	var event struct {
		Type string
		Data struct {
			Alerts  []domain.Item
			CheckIn struct{ Alerts []domain.Item } `json:"check_in"`
		}
	}
	h.App.Must(json.Unmarshal([]byte(onlyCheckInTo(t, calm[len(calm)-1].Receiver).Body), &event))
	if event.Type != "alerts.check_in" || len(event.Data.Alerts) != 0 || len(event.Data.CheckIn.Alerts) != 5 {
		t.Errorf("the webhook got %+v", event)
	}
}

func TestNoneOfTheseActsOnAPostAndLeavesThumbs(t *testing.T) {
	h := newHolder(t)
	outlet := hosttest.AddOutlet(h.User, domain.Slack)
	h.liveADay()
	none := noneLink.FindString(onlyCheckInTo(t, outlet.Receiver).Body)
	h.Rate(h.shown()[0].ID, domain.Up)
	h.Do(http.MethodPost, "/v1/alerts/"+h.shown()[1].ID+"/open", nil)

	_, page := hosttest.OpenLink(t, http.MethodGet, none)
	hosttest.ExpectSaid(t, page, "None of the others")
	forged, _ := hosttest.OpenLink(t, http.MethodPost, strings.Replace(none, "/none", "0/none", 1))
	if thumbs := thumbsOf(h.shown()); slices.Contains(thumbs, domain.Down) || forged == http.StatusOK {
		t.Fatalf("a GET and a forged POST (%d) left %v", forged, thumbs)
	}
	for range 2 {
		status, _ := hosttest.OpenLink(t, http.MethodPost, none)
		if thumbs := thumbsOf(h.shown()); status != http.StatusOK || !slices.Equal(thumbs, likedOnlyTheFirst) {
			t.Errorf("a POST answered %d and left %v", status, thumbs)
		}
	}

	model := hosttest.Call[wire.Model](h.Caller, http.MethodGet, "/v1/model", nil)
	if model.CheckIns != (wire.Count{Up: 1, Down: 4}) {
		t.Errorf("the miss rate goes by %+v", model.CheckIns)
	}

	h.App.SetClock(h.App.Now().AddDate(0, 0, 31))
	if status, _ := hosttest.OpenLink(t, http.MethodPost, none); status != http.StatusNotFound {
		t.Errorf("after a month a POST answered %d", status)
	}
}

func TestSlacksButtonForNoneOfTheseGivesWayToAThumb(t *testing.T) {
	for _, order := range []string{"thumb first", "thumb overtaken", "thumb, then the link"} {
		t.Run(order, func(t *testing.T) {
			h := newHolder(t)
			app := h.SlackApp()
			h.liveADay()
			message := onlyCheckInTo(t, app.Channel)
			rows := message.Buttons()
			first := h.shown()[0].ID
			up := rows[slices.IndexFunc(rows, func(row []hosttest.SlackButton) bool { return strings.Contains(row[0].Value, first) })][0]
			press := func(ago time.Duration, button hosttest.SlackButton) {
				app.PressAt(h.App.Now().Add(-ago), "U1", button)
				h.App.Drain()
			}
			switch order {
			case "thumb first":
				press(time.Second, up)
				press(0, rows[5][0])
			case "thumb overtaken":
				press(0, rows[5][0])
				press(time.Second, up)
			default:
				press(time.Second, up)
				hosttest.OpenLink(t, http.MethodPost, hosttest.ListPageLink.FindString(message.Body)+"/none")
			}
			if thumbs := thumbsOf(h.shown()); !slices.Equal(thumbs, likedOnlyTheFirst) {
				t.Errorf("the thumbs are %v", thumbs)
			}
		})
	}
}

func TestCheckInsGrowRarerWhenIgnoredAndReturnWithAnAnswer(t *testing.T) {
	h := newHolder(t)
	outlet := hosttest.AddOutlet(h.User, domain.Slack)
	var days []int
	for day := 1; day <= 12; day++ {
		h.liveADay()
		checkIns := checkInsTo(outlet.Receiver)
		if len(checkIns) > len(days) {
			days = append(days, day)
		}
		if day == 10 {
			hosttest.OpenLink(t, http.MethodPost, noneLink.FindString(checkIns[len(checkIns)-1].Body))
		}
	}
	if !slices.Equal(days, []int{1, 2, 3, 5, 9, 11, 12}) {
		t.Errorf("check-ins came on days %v", days)
	}
}

func TestACheckInWaitsForQuietHoursAndComesOnceADay(t *testing.T) {
	h := newHolder(t)
	outlet := hosttest.AddOutlet(h.User, domain.Slack)
	h.Set(wire.SettingsChange{Quiet: &domain.QuietHours{From: "22:00", Until: "09:02"}})
	h.liveADay()
	if at := onlyCheckInTo(t, outlet.Receiver).Time.Format(domain.ClockLayout); at < "09:02" {
		t.Errorf("it came at %s", at)
	}
	h.school.Push("Marketing", 20)
	h.Set(wire.SettingsChange{Digest: &domain.Digest{At: "13:00"}})
	h.Doze(6*time.Hour, time.Hour)
	onlyCheckInTo(t, outlet.Receiver)
}

func TestWhereNoCheckInGoes(t *testing.T) {
	for name, setUp := range map[string]func(holder, hosttest.Outlet){
		"turned off": func(h holder, _ hosttest.Outlet) { h.Set(wire.SettingsChange{NoCheckIns: new(true)}) },
		"routed only, though the source names it": func(h holder, o hosttest.Outlet) {
			o.Change(wire.DestinationChange{RoutedOnly: new(true)})
			hosttest.ChangeFollowing(h.User, h.News, wire.SubscriptionChange{Destinations: &[]string{o.ID}})
		},
		"the source goes elsewhere": func(h holder, _ hosttest.Outlet) {
			elsewhere := hosttest.AddOutlet(h.User, domain.Mattermost)
			hosttest.ChangeFollowing(h.User, h.News, wire.SubscriptionChange{Destinations: &[]string{elsewhere.ID}})
		},
		"a rule holds them": func(h holder, _ hosttest.Outlet) { h.Rule(`author == "Marketing"`, domain.Hold) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHolder(t)
			outlet := hosttest.AddOutlet(h.User, domain.Slack)
			h.Set(wire.SettingsChange{TimeZone: new("UTC")}) // which starts the timer
			setUp(h, outlet)
			h.liveADay()
			if got := checkInsTo(outlet.Receiver); len(got) > 0 {
				t.Errorf("got %s", got[0].Body)
			}
		})
	}
}

func TestAWeeklyReaderIsAskedOnlyInTheWeeklyDigest(t *testing.T) {
	h := newHolder(t)
	outlet := hosttest.AddOutlet(h.User, domain.Mattermost)
	hosttest.ChangeFollowing(h.User, h.News, wire.SubscriptionChange{Timing: new(domain.Weekly)})
	for range 7 {
		h.liveADay()
	}
	hosttest.ExpectSaid(t, outlet.Messages(1)[0].Body, "Your weekly digest", notify.CheckInHeading, "None of these")
}

func TestARefusedCheckInHoldsUpNoAlert(t *testing.T) {
	h := newHolder(t)
	outlet := hosttest.AddOutlet(h.User, domain.Slack)
	outlet.Change(wire.DestinationChange{DailyCap: new(0)})
	outlet.RefuseSaying("Check-in")
	h.liveADay()
	refused := len(outlet.Requests()) - len(outlet.Accepted())
	if refused != 1 || outlet.State() != "ok" || len(h.shown()) > 0 {
		t.Errorf("%d were refused, the destination is %s, and the history has %v", refused, outlet.State(), h.shown())
	}
}

func TestACheckInTakesNothingFromTheDailyCap(t *testing.T) {
	h := newHolder(t)
	outlet := hosttest.AddOutlet(h.User, domain.Slack)
	h.liveADay()
	onlyCheckInTo(t, outlet.Receiver)
	outlet.Change(wire.DestinationChange{DailyCap: new(1)})
	before := len(outlet.Accepted())
	hosttest.UnfilteredInbox(h.User, "other").Push(wire.PushedAlert{Title: "The day's one alert"})
	hosttest.ExpectSaid(t, outlet.Messages(before + 1)[before].Body, "one alert")
}

func TestALongDigestKeepsItsCheckInInOneMessage(t *testing.T) {
	for _, size := range []int{10, 12, 14} {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			h := newHolder(t)
			app := h.SlackApp()
			hosttest.ChangeFollowing(h.User, h.News, wire.SubscriptionChange{Timing: new(domain.Daily)})
			h.Set(wire.SettingsChange{Digest: &domain.Digest{Size: size}})
			h.school.Push("Security", 20)
			h.liveADay()
			message := onlyCheckInTo(t, app.Channel)
			hosttest.ExpectSaid(t, message.Body, "Your daily digest", "None of these")
			for _, item := range h.shown() {
				hosttest.ExpectSaid(t, message.Body, item.ID)
			}
			if len(h.shown()) != 5 {
				t.Errorf("the history has %d alerts in a check-in", len(h.shown()))
			}
		})
	}
}

func TestACheckInComesByMailOnceTheAddressIsConfirmed(t *testing.T) {
	relay := mailtest.Start(t, nil)
	a := hosttest.New(t, func(c *host.Config) {
		c.Mail = notify.Relay{URL: "smtp://" + relay.Address, From: "feedme@example.com"}
	})
	ada := a.User("ada")
	school := &hosttest.School{App: a, Inbox: ada.Inbox("news"), Users: []hosttest.User{ada}}
	school.Teach()
	a.SetClock(hosttest.Start.AddDate(0, 0, 14))
	h := holder{Reader: &hosttest.Reader{User: ada}, school: school}
	request := wire.NewDestination{Kind: domain.Email}
	request.URL = new("mailto:ada@example.org")
	ada.Do(http.MethodPost, "/v1/destinations", request)
	h.liveADay()
	if len(relay.Messages()) != 1 {
		t.Fatalf("an unconfirmed address got %d mails", len(relay.Messages()))
	}

	hosttest.OpenLink(t, http.MethodPost, regexp.MustCompile(`http://[\d.:]+/confirm/[\w.]+`).FindString(relay.Messages()[0].HTML))
	a.Advance(2 * time.Minute)
	mails := relay.Messages()
	hosttest.ExpectSaid(t, mails[len(mails)-1].HTML, notify.CheckInHeading, "None of these", h.shown()[0].Title)
}
