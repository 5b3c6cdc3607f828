package inbound

import (
	"errors"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

func only(t *testing.T, header http.Header, body string) Pushed {
	t.Helper()
	push, err := Parse(Request{Header: header, Body: []byte(body)})
	if err != nil || len(push.Alerts) != 1 {
		t.Fatalf("%s gave %+v, %v", body, push, err)
	}
	return push.Alerts[0]
}

func TestOwnFormatAsScriptsSendIt(t *testing.T) {
	const clean = `{"id": "9007199254740993", "title": "Café full", "url": "https://example.org/1", "author": "ada", "tags": ["disk"],
		"published": "2025-03-04T05:06:07Z", "attributes": {"used": 0.9, "hosts": ["a", "1"], "paged": true}}`
	want := Pushed{Key: "9007199254740993", Alert: domain.Alert{
		Title: "Café full", URL: "https://example.org/1", Authors: []string{"ada"}, Tags: []string{"disk"},
		Published:  time.Date(2025, 3, 4, 5, 6, 7, 0, time.UTC),
		Attributes: map[string]domain.Value{"used": domain.Number(0.9), "hosts": domain.List("a", "1"), "paged": domain.Flag(true)},
	}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	loose := strings.NewReplacer(`"9007199254740993"`, `9007199254740993`, `["disk"]`, `"disk"`, `"1"]`, `1], "gone": null`,
		`"title"`, `"summary": null, "Title"`, `"2025-03-04T05:06:07Z"`, `1741064767`).Replace(clean)
	for _, body := range []string{clean, "[" + clean + "]", "\ufeff" + clean + "\r\n\r\n", wide, loose} {
		if got := only(t, nil, body); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v", body, got)
		}
	}
	latin := http.Header{"Content-Type": {"application/json; charset=iso-8859-1"}}
	if got := only(t, latin, strings.Replace(clean, "é", "\xe9", 1)); got.Alert.Title != want.Alert.Title {
		t.Errorf("Latin-1 gave %q", got.Alert.Title)
	}
	if push, err := Parse(Request{Body: []byte("{\"title\": \"a\"}\r\n\r\n{\"title\": \"<b>b</b>\"}\n")}); err != nil || len(push.Alerts) != 2 || push.Alerts[1].Alert.Title != "<b>b</b>" {
		t.Errorf("JSON Lines gave %+v, %v", push, err)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for body, want := range map[string]string{
		"":                                      "empty",
		`{"title": "a"`:                         "breaks off",
		"{\n \"title\": 'a'}":                   "line 2, column 11",
		"{\"title\": \"a\"}\n{\"title\": oops}": "line 2, column 11",
		"{\"title\": \"Caf\xe9\"}":              "not valid UTF-8",
		`[{"title": "a"}, {"titel": "b"}]`:      `alert 2 of 2: "title" is missing`,
		`["a"]`:                                 "must be an object",
		`{"text": " "}`:                         "no text",
		`{"status": "firing", "alerts": [{"labels": {"a": "b"}}, {}]}`: `no "labels"`,
		`{"status": "firing", "alerts": "3"}`:                          `"title" is missing`,
	} {
		if _, err := Parse(Request{Body: []byte(body)}); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", body, err, want)
		}
	}
}

func TestLimits(t *testing.T) {
	many := func(n int) string { return "[" + strings.Repeat(`{"title": "a"},`, n-1) + `{"title": "a"}]` }
	long := strings.Repeat("a", domain.MaxPushBytes)
	for body, want := range map[string]error{
		many(500): nil, many(501): errTooMany, `{"title": "` + long + `"}`: errTooLarge, `{"text": "` + long + `"}`: errTooLarge, long + "a": errTooLarge,
	} {
		if _, err := Parse(Request{Body: []byte(body)}); !errors.Is(err, want) {
			t.Errorf("%.30s (%d bytes): got %v, want %v", body, len(body), err, want)
		}
	}
}

func TestSlackPosts(t *testing.T) {
	const simple = `{"text": "*Deploy* of <https://ci.example/1?a=1&amp;b=2|api> failed\n<!here> 1 &lt; 2"}`
	for body, want := range map[string]string{
		simple:                               "Deploy of api failed|@here 1 < 2|https://ci.example/1?a=1&b=2",
		"payload=" + url.QueryEscape(simple): "Deploy of api failed|@here 1 < 2|https://ci.example/1?a=1&b=2",
		`payload={"text": "50% + more"}`:     "50% + more||",
		`{"text": "Down", "blocks": [{"type": "header", "text": {"text": "Down"}}, {"type": "section", "fields": [{"text": "db1"}]}]}`:        "Down|db1|",
		`{"attachments": [{"title": "Down", "title_link": "https://a.example", "fallback": "x", "fields": [{"title": "Load", "value": 9}]}]}`: "Down|Load: 9|https://a.example",
	} {
		got := only(t, nil, body)
		if push, _ := Parse(Request{Body: []byte(body)}); got.Alert.Title+"|"+got.Alert.Summary+"|"+got.Alert.URL != want || push.Reply != "ok" {
			t.Errorf("%s gave %+v", body, push)
		}
	}
}

const diskFull = `{"version": "4", "status": "firing", "externalURL": "http://am.example", "alerts": [{"status": "firing",
	"labels": {"alertname": "DiskFull", "instance": "db1", "severity": "page"}, "annotations": {"summary": "95% used", "description": "Clear logs"},
	"startsAt": "2025-03-04T05:06:07.123Z", "endsAt": "0001-01-01T00:00:00Z", "generatorURL": "", "fingerprint": "ab"}]}`

func TestMonitoringAlerts(t *testing.T) {
	first := only(t, nil, diskFull)
	if first.Alert.Title != "Firing: DiskFull on db1: 95% used" || first.Alert.Summary != "Clear logs" || first.Alert.URL != "http://am.example" ||
		!first.Alert.Operational || first.Alert.Attributes["severity"].Text != "page" || first.Alert.Attributes["status"].Text != "firing" {
		t.Errorf("got %+v", first)
	}
	for _, c := range []struct {
		from, to string
		repeat   bool
	}{
		{"95%", "97%", true}, {"0001-01-01", "2025-03-05", true}, {".123Z", ".123456789Z", true},
		{"firing", "resolved", false}, {"05:06", "09:06", false}, {"db1", "db2", false},
	} {
		if other := only(t, nil, strings.ReplaceAll(diskFull, c.from, c.to)); (other.Key == first.Key && other.State == first.State) != c.repeat {
			t.Errorf("with %s for %s, being a repeat should be %v", c.to, c.from, c.repeat)
		}
	}
	ended := only(t, nil, strings.ReplaceAll(diskFull, "firing", "resolved")).Alert
	if pair := ended.Attributes["fingerprint"].Text; !ended.Resolved || pair == "" || pair != first.Alert.Attributes["fingerprint"].Text {
		t.Errorf("the resolution is %+v", ended)
	}
	grafana := strings.NewReplacer(`"version": "4"`, `"version": "1", "title": "[FIRING:1]", "message": "x"`,
		`"fingerprint"`, `"values": {"B": 95.5}, "panelURL": "https://grafana.example/d/1", "fingerprint"`).Replace(diskFull)
	if got := only(t, nil, grafana); got.Alert.Title != first.Alert.Title || got.Alert.URL != "https://grafana.example/d/1" || got.Alert.Attributes["value_b"].Number != 95.5 {
		t.Errorf("got %+v", got)
	}
}

func gitHub(event, delivery string) http.Header {
	return http.Header{"X-Github-Event": {event}, "X-Github-Delivery": {delivery}}
}

func gitHubBody(fields string) string {
	return `{"repository": {"full_name": "acme/api", "html_url": "https://github.com/acme/api"}, "sender": {"login": "ada"}, ` + fields + `}`
}

func TestGitHubTitles(t *testing.T) {
	for _, c := range []struct{ event, fields, want string }{
		{"issues", `"action": "opened", "issue": {"number": 7, "title": "Crash", "body": null}`, "Issue #7 opened: Crash"},
		{"issue_comment", `"action": "created", "issue": {"number": 8, "title": "Fix", "html_url": "https://github.com/acme/api/pull/8"}, "comment": {}`, "Pull request #8 commented on: Fix"},
		{"pull_request", `"action": "closed", "pull_request": {"number": 8, "title": "Fix", "merged": true}`, "Pull request #8 merged: Fix"},
		{"pull_request_review", `"action": "submitted", "pull_request": {"number": 8, "title": "Fix"}, "review": {"state": "approved"}`, "Pull request #8 reviewed (approved): Fix"},
		{"release", `"action": "published", "release": {"tag_name": "v2", "name": "Spring"}`, "Release v2 published: Spring"},
		{"workflow_run", `"action": "completed", "workflow_run": {"name": "CI", "conclusion": "failure", "head_branch": "main"}`, "Workflow CI failed on main"},
		{"repository_advisory", `"action": "published", "repository_advisory": {"ghsa_id": "GHSA-1", "severity": "high", "summary": "Leak"}`, "Advisory GHSA-1 published (high): Leak"},
		{"dependabot_alert", `"action": "created", "alert": {"dependency": {"package": {"name": "yaml"}}, "security_advisory": {"summary": "Leak"}}`, "Dependabot alert for yaml created: Leak"},
		{"check_run", `"check_run": {"name": "lint", "conclusion": "failure", "check_suite": {"head_branch": "main"}, "output": {"title": "2 errors"}}`, "Check lint failed on main: 2 errors"},
		{"workflow_job", `"workflow_job": {"name": "test", "status": "queued", "conclusion": null, "workflow_name": "CI"}`, "Job test is queued: CI"},
		{"deployment_status", `"deployment_status": {"state": "failure", "environment": "production"}, "deployment": {"ref": "v2"}, "check_run": {"name": "x"}`, "Deployment to production failed on v2"},
		{"status", `"context": "ci/build", "state": "success", "description": null, "branches": [{"name": "main"}]`, "Status ci/build passed on main"},
		{"push", `"ref": "refs/heads/main", "commits": [{"message": "Old"}, {"message": "New\n\nWhy"}]`, "2 commits pushed to main: New"},
		{"pull_request_rejected", `"action": "reviewed", "pull_request": {"number": 8, "title": "Fix"}, "review": {"type": "pull_request_review_rejected"}`, "Pull request #8 reviewed (changes requested): Fix"},
		{"code_scanning_alert", `"action": "created", "alert": {"number": 4, "rule": {"description": "Open redirect", "severity": "error", "security_severity_level": "high"}}`, "Code scanning alert #4 created (high): Open redirect"},
		{"secret_scanning_alert", `"action": "resolved", "alert": {"number": 2, "secret_type_display_name": "Mail key", "resolution": "false_positive"}`, "Secret scanning alert #2 resolved (false positive): Mail key"},
		{"branch_protection_rule", `"action": "edited"`, "branch protection rule edited"},
	} {
		for _, body := range []string{gitHubBody(c.fields), "payload=" + url.QueryEscape(gitHubBody(c.fields))} {
			if got := only(t, gitHub(c.event, "1"), body); got.Alert.Title != "[acme/api] "+c.want || got.Alert.Author() != "ada" || got.Alert.URL == "" || got.Key == "" {
				t.Errorf("%s: got %+v", c.want, got)
			}
		}
	}
}

func TestGitHubSaysEachThingOnce(t *testing.T) {
	for event, fields := range map[string]string{"ping": `"zen": "a"`, "workflow_run": `"action": "requested", "workflow_run": {}`} {
		if push, err := Parse(Request{Header: gitHub(event, "1"), Body: []byte(gitHubBody(fields))}); err != nil || push.Alerts != nil {
			t.Errorf("%s gave %+v, %v", event, push, err)
		}
	}
	key := func(action string) string {
		return only(t, gitHub("release", action), gitHubBody(`"action": "`+action+`", "release": {"id": 1, "tag_name": "v2"}`)).Key
	}
	if key("created") != key("published") || key("released") != key("published") || key("deleted") == key("published") {
		t.Error("one publication should have one key, and its deletion another")
	}
}

func FuzzParse(f *testing.F) {
	f.Add("", diskFull)
	f.Add("", `[{"id": 1, "title": "a", "tags": [2], "published": "4 Mar 2025", "attributes": {"b": [null]}}]`)
	f.Add("", `{"text": "<https://a|b>", "blocks": [{"elements": [{"type": "link"}]}], "attachments": [{"fields": [{"value": 1}]}]}`)
	f.Add("issues", gitHubBody(`"issue": {}, "release": {}, "alert": {}, "commits": []`))
	f.Fuzz(func(t *testing.T, event, body string) {
		push, err := Parse(Request{Header: gitHub(event, "1"), Body: []byte(body)})
		if _, refused := domain.RefusalOf(err); err != nil && !refused {
			t.Fatalf("the error %v is not one for users", err)
		}
		for _, alert := range push.Alerts {
			if alert.Alert.Title != text.Line(alert.Alert.Title) || alert.Alert.Title == "" && event == "" {
				t.Errorf("the title is %q", alert.Alert.Title)
			}
		}
	})
}
