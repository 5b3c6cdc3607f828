package inbound

import (
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"feedme/shared/domain"
)

const alarm = `{"AlarmName": "Queue too long", "AlarmDescription": "See the runbook.", "NewStateValue": "ALARM",
	"NewStateReason": "Threshold crossed.", "StateChangeTime": "2026-12-31T10:00:00.000+0000",
	"AlarmArn": "arn:aws:cloudwatch:eu-west-1:1:alarm:Queue too long",
	"Trigger": {"Dimensions": [{"name": "QueueName", "value": "orders"}]}}`

func snsPost(kind, subject, message string) string {
	body, _ := json.Marshal(map[string]string{
		"Type": kind, "MessageId": "m1", "TopicArn": "arn:aws:sns:eu-west-1:1:ops", "Subject": subject, "Message": message,
	})
	return string(body)
}

func TestSenders(t *testing.T) {
	const kuma = `{"msg": "[Shop] [Down]", "heartbeat": {"monitorID": 2, "status": 0, "time": "2026-12-31 10:00:00.5", "msg": "timeout"},
		"monitor": {"name": "Shop", "url": "https://u:hunter2@shop.example/?key=hunter2", "basic_auth_pass": "hunter2"}}`
	const page = `{"meta": {"unsubscribe": "https://status.example/?unsubscribe=hunter2"}, "page": {}, `
	for _, c := range []struct {
		name, body string
		header     http.Header
		// want is the title, the summary and the link; kind is o for operational, r for resolved, k for having a key.
		want, kind, attribute string
	}{
		{name: "gotify", body: `{"title": "Backup", "message": "failed", "priority": 8}`, want: "Backup|failed|", attribute: "priority: 8"},
		{name: "no title", body: `{"body": "Backup\nfailed", "host": {"name": "nas"}}`, want: "Backup|failed|", attribute: "host.name: nas"},
		{name: "two texts", body: `{"title": "a", "summary": "b", "message": "c"}`, want: "a|b|", attribute: "message: c"},
		{name: "long id", body: `{"title": "a", "run": 12345678901234567890}`, want: "a||", attribute: "run: 12345678901234567890"},
		{name: "slack with more", body: `{"text": "Down", "host": "db1"}`, want: "Down||", attribute: "host: db1"},
		{name: "form", body: `title=Backup&message=it+failed&host=nas`, want: "Backup|it failed|", attribute: "host: nas"},
		{name: "text", body: "[WARN] load=9 & rising\nsee https://a.example/1.", want: "[WARN] load=9 & rising|see https://a.example/1.|https://a.example/1"},
		{
			name: "ntfy", body: "It failed", want: "Café|It failed|https://a.example", attribute: "priority: 5",
			header: http.Header{"Title": {"=?UTF-8?B?Q2Fmw6k=?="}, "X-Priority": {"urgent"}, "Click": {"https://a.example"}},
		},
		{
			name: "multipart", header: http.Header{"Content-Type": {"multipart/form-data; boundary=b"}},
			body: "--b\r\nContent-Disposition: form-data; name=data\r\n\r\n" + kuma + "\r\n--b--\r\n",
			want: "Firing: Shop is down|timeout|https://shop.example/", kind: "ok",
		},
		{
			name: "alarm", body: snsPost("Notification", "ALARM", alarm), kind: "ok", attribute: "QueueName: orders",
			want: "Firing: Queue too long|See the runbook. Threshold crossed.|" +
				"https://console.aws.amazon.com/cloudwatch/home?region=eu-west-1#alarmsV2:alarm/Queue%20too%20long",
		},
		{
			name: "raw alarm", body: `{"AlarmName": "Q", "NewStateValue": "OK"}`, header: http.Header{snsMessageID: {"m1"}},
			want: "Resolved: Q||", kind: "ork", attribute: "status: resolved",
		},
		{name: "sns text", body: snsPost("Notification", "Budget", "Over $5"), want: "Budget|Over $5|", kind: "k", attribute: "sns_topic: ops"},
		{name: "sns json", body: snsPost("Notification", "Scaled", `{"size": 3}`), want: "Scaled: size: 3|size: 3|", kind: "k"},
		{
			name: "eventbridge", want: "EC2 State-change: i-0abc stopped|state: stopped|", kind: "k", attribute: "event_source: aws.ec2",
			body: `{"id": "e1", "detail-type": "EC2 State-change", "source": "aws.ec2", "resources": ["arn:aws:ec2:r:1:instance/i-0abc"], "detail": {"state": "stopped"}}`,
		},
		{
			name: "eventbridge alarm", want: "No data: Q|Gap.|", kind: "ok",
			body: `{"id": "e1", "detail-type": "CloudWatch Alarm State Change", "source": "aws.cloudwatch", "detail": {"alarmName": "Q", "state": {"value": "INSUFFICIENT_DATA", "reason": "Gap."}}}`,
		},
		{
			name: "cloudevents batch", want: "build.done: api|Took 3 s|", kind: "k", attribute: "team: web",
			body: `[{"specversion": "1.0", "id": "1", "source": "/ci", "type": "build.done", "subject": "api", "team": "web", "data_base64": "VG9vayAzIHM="}]`,
		},
		{
			name: "binary cloudevent", body: `{"message": "Took 3 s"}`, want: "build.done: café|Took 3 s|", kind: "k",
			header: http.Header{"Ce-Specversion": {"1.0"}, "Ce-Id": {"1"}, "Ce-Source": {"/ci"}, "Ce-Type": {"build.done"}, "Ce-Subject": {"caf%C3%A9"}},
		},
		{name: "kuma up", body: strings.Replace(kuma, `"status": 0`, `"status": 1`, 1), want: "Resolved: Shop is up|timeout|https://shop.example/", kind: "ork"},
		{name: "kuma test", body: `{"heartbeat": null, "monitor": null, "msg": "Testing"}`, want: "Uptime Kuma: Testing||"},
		{
			name: "incident", want: "[status.example] Slow API: resolved|Fixed.|https://stspg.io/1", kind: "ork", attribute: "impact: major",
			body: page + `"incident": {"name": "Slow API", "status": "resolved", "impact": "major", "shortlink": "https://stspg.io/1", "incident_updates": [
				{"id": "a", "body": "Looking.", "created_at": "2026-12-31T10:00:00Z"}, {"id": "b", "body": "Fixed.", "created_at": "2026-12-31T05:00:00-06:00"}]}}`,
		},
		{
			name: "component", want: "[status.example] API: major outage||https://status.example/", kind: "ok",
			body: page + `"component": {"name": "API"}, "component_update": {"id": "c", "new_status": "major_outage"}}`,
		},
		{
			name: "grafana without data", want: "Firing: no data for Disk use||", kind: "ok",
			body: `{"status": "firing", "alerts": [{"labels": {"alertname": "DatasourceNoData", "rulename": "Disk use"}}]}`,
		},
	} {
		pushed := only(t, c.header, c.body)
		alert := pushed.Alert
		if got := alert.Title + "|" + alert.Summary + "|" + alert.URL; got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		for letter, is := range map[string]bool{"o": alert.Operational, "r": alert.Resolved, "k": pushed.Key != ""} {
			if is != strings.Contains(c.kind, letter) {
				t.Errorf("%s: %s is %v", c.name, letter, is)
			}
		}
		if attributes := describe(alert.Attributes); !strings.Contains(attributes, c.attribute) || strings.Contains(attributes, "hunter2") {
			t.Errorf("%s: the attributes are %s", c.name, attributes)
		}
	}
}

func TestAFieldTooLongForAnAttributeJoinsTheText(t *testing.T) {
	got := only(t, nil, `{"title": "Crash", "trace": "`+strings.Repeat("frame ", 150)+`last"}`).Alert
	if !strings.HasPrefix(got.Summary, "trace: frame") || !strings.HasSuffix(got.Summary, "last") {
		t.Errorf("got %q", got.Summary)
	}
}

func TestOnlySNSItselfIsAskedToConfirm(t *testing.T) {
	const query = "/?Action=ConfirmSubscription&Token=t"
	for address, want := range map[string]bool{
		"https://sns.eu-west-1.amazonaws.com" + query: true, "https://sns.cn-north-1.amazonaws.com.cn" + query: true,
		"https://sns.us-gov-west-1.amazonaws.com" + query: true, "http://sns.eu-west-1.amazonaws.com" + query: false,
		"https://sns.s3-us-west-2.amazonaws.com" + query: false, "https://sns.eu-west-1.amazonaws.com.example.org" + query: false,
		"https://sns.eu-west-1.amazonaws.com@example.org" + query: false, "https://sns.eu-west-1.amazonaws.com/?Action=Unsubscribe": false,
	} {
		body := strings.Replace(snsPost("SubscriptionConfirmation", "", ""), "{", `{"SubscribeURL": "`+address+`", `, 1)
		push, err := Parse(Request{Body: []byte(body)})
		if (err == nil) != want || (push.ConfirmURL == address) != want {
			t.Errorf("%s: got %+v, %v", address, push, err)
		}
	}
}

func TestAMappingReadsAnyJSON(t *testing.T) {
	mapping := domain.Mapping{
		Title: `body.job.name + " " + body.job.result`, Summary: "body.missing.text", URL: "body.links[0]", ID: "body.n",
	}
	parse := func(body string) (Push, error) {
		return Parse(Request{Body: []byte(body), Mapping: mapping, Query: url.Values{}})
	}
	push, err := parse(`{"n": 9007199254740993, "job": {"name": "api", "result": "failed"}, "links": ["https://a.example"]}`)
	if err != nil {
		t.Fatal(err)
	}
	got := push.Alerts[0]
	if got.Key != "9007199254740993" || got.Alert.Title != "api failed" || got.Alert.URL != "https://a.example" || got.Alert.Attributes["job.name"].Text != "api" {
		t.Errorf("got %+v", got)
	}
	if push, err := parse(`{"title": "By hand"}`); err != nil || push.Alerts[0].Alert.Title != "By hand" {
		t.Errorf("FeedMe's own format gave %+v, %v", push, err)
	}
	if _, err := parse(`{"other": 1}`); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), "expression for the title") {
		t.Errorf("another shape gave %v", err)
	}
	for _, wrong := range []domain.Mapping{{Title: "job.name"}, {Summary: "body.text"}, {Title: "body.a", URL: "body.("}} {
		if err := CheckMapping(wrong); !errors.Is(err, domain.ErrInvalid) {
			t.Errorf("%+v gave %v", wrong, err)
		}
	}
}
