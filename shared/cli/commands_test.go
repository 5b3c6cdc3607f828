package cli

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/service/accounts"
	"feedme/shared/store/queue"
	"feedme/shared/study/eval"
	"feedme/shared/wire"
)

func TestFromAFeedToARatedAlert(t *testing.T) {
	sh := newShell(t)
	ada, hook, site := sh.become("ada"), sh.Receiver(), sh.site()
	sh.ok("status", "feedme feeds add URL")
	sh.pipe("\ufeff"+hook.URL+"\r\n").ok("destinations add - --name hook", "whsec_")
	sh.ok("destinations test hook", "took the test message")
	sh.ok("feeds add "+site.URL+" --topics go,rust --topics db", "Following blog")
	if got := hook.Delivered(); len(got) != 1 || got[0].Title != "Newer in blog" {
		t.Fatalf("delivered %+v", got)
	}
	sh.ok("feeds", "go, rust, db blog")
	sh.ok("destinations deliveries hook", "sent 1 200 Newer in blog")
	sh.ok("destinations resend hook last")
	if got := len(hook.Delivered()); got != 2 {
		t.Errorf("%d deliveries after a resend", got)
	}

	sh.ok("why example.org/blog/1?utm_source=x", "Older in blog", "Outcome Backlog")
	sh.exits(1, "why https://example.org/other", "no alert in your history has this link")
	sh.ok("why example.org/blog/1?share=1#section", "Older in blog")
	sh.ok("rate https://example.org/blog/1 down")
	sh.ok("rate " + ada.Latest().ID + " up --feedback likes=5")
	sh.ok("history --source blog --verdict deliver newer", "delivered +")
	sh.ok("history --rating up --since 2026-03-01 --sort score", "Newer in blog")
	sh.ok("history --since 2026-04-01", "No alerts")
	sh.exits(2, "history --since March", "give a date")
	if got := jsonOf[status](sh, "status").Filter.Ratings; got.Up != 1 || got.Down != 1 {
		t.Errorf("ratings are %+v", got)
	}
	sh.ok("rate example.org/blog/1 none")
	for _, line := range []string{"export ratings", "export ratings --operator"} {
		log, err := eval.ReadLog(strings.NewReader(sh.ok(line)))
		if err != nil || len(log) != 1 || log[0].User != "ada" || log[0].Feedback.Values["likes"] != 5 {
			t.Errorf("%s gave %+v, %v", line, log, err)
		}
	}
}

func TestChangingFeeds(t *testing.T) {
	sh := newShell(t)
	site := sh.site()
	sh.become("ada")
	sh.exits(1, fmt.Sprintf("feeds add %[1]s/news.xml %[1]s/gone?key=k %[1]s/newsletter.xml --topics a", site.URL), "/gone: the feed cannot be read", "1 of 3 failed")
	sub := jsonOf[wire.Subscription](sh, "feeds set NEWS --topics= --timing daily --mute 2d")
	if sub.Topics != nil || sub.Timing != domain.Daily || sub.MutedUntil.IsZero() {
		t.Errorf("got %+v", sub)
	}
	sh.exits(2, "feeds set news", "name a change")
	sh.exits(1, "feeds remove news letter", `did you mean "newsletter"`)
	sh.ok("feeds refresh", "news: 0 new newsletter: 0 new")

	opml := sh.ok("export opml")
	sh.ok("feeds remove news " + site.URL + "/newsletter.xml")
	sh.pipe(opml).ok("feeds import -", "Added 2 feeds")
	sh.become("grace")
	sh.ok("feeds join news", "Following news")
	sh.ok("feeds join --all", "Added 1 feed.")

	site.Reply(http.StatusForbidden, "")
	sh.exits(1, "feeds refresh news")
	sh.exits(exitFinding, "status", "Failing feeds", "403")
}

func TestSendAndRules(t *testing.T) {
	sh := newShell(t)
	ada := sh.become("ada")
	inbox := jsonOf[wire.Inbox](sh, "inboxes add builds")
	sh.pipe("the log\n").ok(`send builds "Build passed" --author 'Bot "B"' --summary=- --id 7 -a n=3 -a v=1.10 -a 'note=a;b'`, "Sent 1 alert.")
	sh.ok("send builds Again --id 7", "Ignored 1")
	if got := ada.Latest(); got.Summary != "the log" || fmt.Sprintf("%#v %#v %#v", got.Attributes["n"].Plain(), got.Attributes["v"].Plain(), got.Attributes["note"].Plain()) != `3 "1.10" "a;b"` {
		t.Errorf("got %+v", got)
	}

	sh.ok("rate last up")
	sh.ok(`rules try hold --author 'Bot "B"' --text passed`, "matches 1 of your latest 1 alert", "against your rating")
	sh.ok(`rules add hold 'title == "a" or title == "b"' --source builds`, `(title == "a" or title == "b") && source_id ==`)
	sh.ok("rules add hold --title passed --position 1", "Rule 1")
	sh.ok("rules add deliver --tag x")
	sh.pipe(`[{"title": "Tests passed"}]`).ok("send builds --file -")
	sh.ok("why last", "Outcome Held Decided by rule")
	sh.ok("rules remove 1 2")
	if left := jsonOf[[]wire.Rule](sh, "rules"); len(left) != 1 || left[0].Action != domain.Deliver {
		t.Errorf("left %+v", left)
	}

	sh.become("grace")
	sh.exits(1, "send builds Hello", "only this inbox's maker")
	t.Setenv("FEEDME_INBOX_TOKEN", inbox.Token)
	sh.ok("send "+inbox.URL+" Hello", "Sent 1 alert.")
}

func TestWhatTheFilterLearnedIsShown(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.ok("inboxes add news")
	for i := range 10 {
		for author, thumb := range map[string]string{"Bot": "down", "Grace": "up"} {
			sh.ok(fmt.Sprintf("send news 'Note %d' --author %s", i, author))
			sh.ok("rate last " + thumb)
		}
	}
	sh.ok("send news Another --author Bot")
	sh.ok("why last", "What counted", "-- author Bot")
	sh.ok("status", "10 up, 10 down", "Not measured yet", "Against Bot (author)")
	sh.ok("rules suggestions", "You disliked 10 of the 10 that you rated by")
	sh.ok("rules suggestions --accept 1", "Rule 1:", "is(authors,")
	sh.ok("settings preview", "On your latest 21 scored alerts")
}

func TestSettingsChangeOnlyWhatIsNamed(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.ok("settings set --miss-budget 10% --quiet-hours 22:00-7:00 --no-check-ins --words go --liking DB=7")
	sh.ok("settings set --digest-at 9:30 --familiarity db=2", "Miss budget 10%", "22:00-07:00", "09:30", "Check-ins no", "Words go", "db 7 2")
	sh.ok("settings set --digest-size 25", "Digest size 25", "09:30")
	sh.exits(1, "settings set --digest-size 51", "from 1 to 50")
	sh.ok("settings set --quiet-hours off", "Quiet hours off")
	sh.exits(2, "settings set --miss-budget 5", "such as 5% or 0.05")
}

func TestTheOperatorAndAdminsManagePeople(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.exits(1, "users add grace", "an admin's")
	sh.ok("users set ada --admin --operator")
	sh.ok("users add grace", accounts.SignInPath)
	sh.ok("users add ops --channel --managers grace")
	sh.ok("users", "ops channel grace")
	sh.ok("rules add hold --tag x --as ops")
	sh.ok("rules", "You have no rules")
	sh.exits(1, "audit --as ops", `acting for the channel "ops"`)
	sh.exits(1, "users remove grace", "add --yes")
	sh.ok("users remove grace --yes")

	sh.ok("teams add research")
	sh.ok("teams set research --judge cnb", "judged by cnb")
	sh.ok("users add alan --team research")
	sh.ok("signin-link alan --team research", accounts.SignInPath)
	sh.ok("users remove alan --team research --yes")
	sh.ok("teams remove research")
}

func TestDeadLettersAreShownAndSentAgain(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.StepFailed = func(string, error) {}
	sh.Must(sh.Queues.Send(t.Context(), queue.Classify, queue.Message{Body: []byte(`["poison"]`)}))
	sh.Advance(time.Hour)
	sh.ok("queues", "classify 0 0 1")
	sh.ok("queues dead classify", `["poison"]`)
	sh.ok("queues resend classify", "Moved 1 dead letter")
}

func TestARuleCanKeepItsDestinationToItself(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.ok("destinations add --kind desktop")
	sh.ok("destinations add --kind feed --name pager")
	sh.exits(2, "rules add deliver --title outage --routed-only", "--to")
	sh.ok("rules add deliver --title outage --to pager", "destinations set pager --routed-only")
	sh.ok("rules set 1 --to pager --routed-only", "pager now gets only")
	sh.ok("export config", "routed_only: true")
	sh.ok("destinations resend pager failed", "given up")
}
