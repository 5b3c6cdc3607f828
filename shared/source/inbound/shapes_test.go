package inbound

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"feedme/shared/domain"
)

func TestASendersNamesAloneDoNotMakeASender(t *testing.T) {
	for fields, attribute := range map[string]string{
		`"page": true, "incident": "INC-7"`:                           "incident: INC-7",
		`"page": {"team": "db"}, "incident": {"id": 7}`:               "incident.id: 7",
		`"monitor": "backup", "heartbeat": "daily", "msg": "late"`:    "msg: late",
		`"status": "firing", "receiver": "ops", "alerts": []`:         "receiver: ops",
		`"status": "failed", "alerts": [{"check": "disk"}]`:           "alerts.0.check: disk",
		`"AlarmName": 4, "NewStateValue": null`:                       "AlarmName: 4",
		`"Type": 1, "MessageId": 2, "TopicArn": 3`:                    "TopicArn: 3",
		`"specversion": 2, "type": {"of": "job"}, "source": "a"`:      "type.of: job",
		`"detail-type": null, "source": "cron", "detail": "too slow"`: "detail: too slow",
		// Odd side fields.
		`"tags": {"env": "live"}`:   "tags.env: live",
		`"author": {"name": "ada"}`: "author.name: ada",
		`"url": "/runs/4"`:          "url: /runs/4",
		`"url": "javascript:b"`:     "url: javascript:b",
		`"published": "03/04/2025"`: "published: 03/04/2025",
		`"attributes": "none"`:      "attributes: none",
		`"id": {"run": 4}`:          "id.run: 4",
		`"summary": ["a", "b"]`:     "summary: a, b",
	} {
		for _, start := range []string{`{"title": "Down", `, `{"message": "Down", `} {
			got := only(t, nil, start+fields+"}")
			alert := got.Alert
			if alert.Title != "Down" || alert.Operational || alert.URL+got.Key != "" || !strings.Contains(describe(alert.Attributes), attribute) {
				t.Errorf("%s%s} gave %+v", start, fields, got)
			}
		}
	}
}

func TestATitleAddedToASendersBodyIsKept(t *testing.T) {
	got := only(t, nil, strings.Replace(alarm, "{", `{"title": "Orders are stuck", `, 1)).Alert
	if got.Title != "Orders are stuck" || !strings.HasPrefix(got.Summary, "Firing: Queue too long") || !got.Operational {
		t.Errorf("got %+v", got)
	}
	got = only(t, nil, strings.Replace(diskFull, "{", `{"title": "Storage", `, 1)).Alert
	if got.Attributes["group_title"].Text != "Storage" {
		t.Errorf("got %+v", got)
	}
}

func TestSNSKeepsTheSubject(t *testing.T) {
	for message, want := range map[string]string{
		`{"message": "See the graph"}`: "Payments|See the graph|",
		`{"title": "Card errors"}`:     "Card errors||Payments",
	} {
		got := only(t, nil, snsPost("Notification", "Payments", message)).Alert
		if got.Title+"|"+got.Summary+"|"+got.Attributes["sns_subject"].Text != want {
			t.Errorf("%s gave %+v", message, got)
		}
	}
}

func TestARawSNSDeliveryIsNeverRefused(t *testing.T) {
	header := http.Header{snsMessageID: {"m1"}, "X-Amz-Sns-Topic-Arn": {"arn:aws:sns:r:1:ops"}}
	for body, want := range map[string]string{
		`{"Records": [{"eventName": "Put"}]}`: "Put", `{"cut": "sho`: "sho", `[1, 2]`: "[1, 2]", "Caf\xe9 shut": "shut",
		" ": "topic ops", `{"text": "Down"}`: "Down", "Plain words": "Plain words",
	} {
		got := only(t, header, body)
		if !strings.Contains(got.Alert.Title, want) || got.Key != "m1" || got.Alert.Attributes["sns_topic"].Text != "ops" {
			t.Errorf("%q gave %+v", body, got)
		}
	}
}

func TestAnAlarmHasItsMetricHoweverItComes(t *testing.T) {
	for _, body := range []string{
		`{"AlarmName": "A", "NewStateValue": "ALARM", "Trigger": {"MetricName": "Age", "Dimensions": [{"name": "Queue", "value": "q"}]}}`,
		`{"AlarmName": "A", "NewStateValue": "ALARM", "Trigger": {"Metrics": [{"Expression": "m*2"},
			{"MetricStat": {"Metric": {"MetricName": "Age", "Dimensions": [{"name": "Queue", "value": "q"}]}}}]}}`,
		`{"detail-type": "CloudWatch Alarm State Change", "source": "aws.cloudwatch", "detail": {"alarmName": "A",
			"configuration": {"metrics": [{"metricStat": {"metric": {"name": "Age", "dimensions": {"Queue": "q"}}}}]}}}`,
	} {
		if got := only(t, nil, body).Alert.Attributes; got["metric"].Text != "Age" || got["Queue"].Text != "q" {
			t.Errorf("%s gave %v", body, got)
		}
	}
}

func TestAnEventsTitleNamesTheThingAndItsState(t *testing.T) {
	const run = "0b6f3c1e-7a52-4c09-9d11-5e8f2a7c4b30"
	for _, c := range []struct{ kind, resource, detail, want string }{
		{"CodeBuild Build State Change", "build/site:" + run, `"build-status": "FAILED", "project-name": "site", "current-phase": "COMPLETED"`, "site FAILED"},
		{
			"ECS Task State Change", "task/live/0b6f3c1e7a524c099d115e8f2a7c4b30",
			`"desiredStatus": "STOPPED", "healthStatus": "UNKNOWN", "lastStatus": "RUNNING", "group": "service:web", "capacityProviderName": "FARGATE"`,
			"live service:web RUNNING",
		},
		{"CodeBuild Build Phase Change", "build/site:" + run, `"completed-phase": "INSTALL", "completed-phase-status": "SUCCEEDED"`, "site INSTALL SUCCEEDED"},
		{"ECS Deployment State Change", "service/live/web", `"eventName": "SERVICE_DEPLOYMENT_FAILED"`, "live/web SERVICE_DEPLOYMENT_FAILED"},
		{"Glue Job State Change", "", `"jobName": "nightly", "state": "TIMEOUT", "message": "Too slow"`, "nightly TIMEOUT"},
		{"Batch Job State Change", "job/" + run, `"jobName": "render", "status": "FAILED"`, "render FAILED"},
		{"CodePipeline Stage Execution State Change", "release", `"pipeline": "release", "stage": "Test", "state": "FAILED"`, "release Test FAILED"},
		{"Step Functions Execution Status Change", "execution:orders:" + run, `"name": "` + run + `", "status": "ABORTED"`, "orders ABORTED"},
		{"CloudFormation Stack Status Change", "stack/net/" + run, `"status-details": {"status": "ROLLBACK_COMPLETE"}`, "net ROLLBACK_COMPLETE"},
		{"Athena Query State Change", "", `"previousState": "RUNNING", "currentState": "FAILED", "workgroupName": "sales"`, "sales FAILED"},
		{"SageMaker Training Job State Change", "training-job/rank", `"SecondaryStatus": "Uploading", "TrainingJobStatus": "InProgress"`, "rank InProgress"},
	} {
		resources := ""
		if c.resource != "" {
			resources = `"arn:aws:service:r:1:` + c.resource + `"`
		}
		body := fmt.Sprintf(`{"detail-type": %q, "source": "aws", "resources": [%s], "detail": {%s}}`, c.kind, resources, c.detail)
		if got := only(t, nil, body).Alert.Title; got != c.kind+": "+c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestReviewsAndFindingsHaveTheirText(t *testing.T) {
	for _, c := range []struct{ event, fields, want string }{
		{"pull_request_approved", `"pull_request": {"body": "Mine"}, "review": {"type": "pull_request_review_approved", "content": "Fine."}`, "Fine."},
		{"code_scanning_alert", `"alert": {"most_recent_instance": {"message": {"text": "Unchecked."}, "location": {"path": "a.go", "start_line": 3}}}`, "a.go:3: Unchecked."},
		{"secret_scanning_alert_location", `"alert": {"secret": "hunter2"}, "location": {"details": {"path": ".env"}}`, ".env"},
	} {
		got := only(t, gitHub(c.event, "1"), gitHubBody(c.fields)).Alert
		if got.Summary != c.want || strings.Contains(fmt.Sprint(got), "hunter2") {
			t.Errorf("%s gave %+v", c.event, got)
		}
	}
}

func TestUptimeKumaShowsNoKey(t *testing.T) {
	const address = "https://api.example/bot7:Qx7Lm2Vb9Kd4Rt6Yp1Zs/me"
	for _, body := range []string{
		`{"msg": "a", "heartbeat": {"status": 0, "msg": "GET ADDRESS failed"}, "monitor": {"name": "ADDRESS", "url": "ADDRESS"}}`,
		`{"msg": "[Bot][ADDRESS] certificate expires", "heartbeat": null, "monitor": null}`,
	} {
		got := fmt.Sprint(only(t, nil, strings.ReplaceAll(body, "ADDRESS", address)).Alert)
		if strings.Contains(got, "Qx7Lm2") || !strings.Contains(got, "api.example") {
			t.Errorf("got %s", got)
		}
	}
}

func TestAMappedIDThatReadsAMissingFieldIsNoID(t *testing.T) {
	for id, want := range map[string]string{
		`body.job + "-" + string(body.run)`: "", `body.job + body.run`: "", `[body.job, body.run]`: "", `body.run`: "",
		`body.job + string(body.none)`: "", `body.run ?? body.job`: "backup",
	} {
		request := Request{Body: []byte(`{"job": "backup", "none": null}`), Mapping: domain.Mapping{Title: "body.job", ID: id}}
		if push, err := Parse(request); err != nil || push.Alerts[0].Key != want {
			t.Errorf("%s gave %+v, %v", id, push, err)
		}
	}
}

func TestAMappingLeavesWhatIsMeantAsTheOwnFormat(t *testing.T) {
	for _, request := range []Request{
		{Mapping: domain.Mapping{Title: `"Build"`, ID: `"same"`}, OwnFormat: true},
		{Mapping: domain.Mapping{Title: `"Build " + string(body.job)`}},
	} {
		request.Body = []byte(`{"title": "By hand", "tags": ["a"]}`)
		push, err := Parse(request)
		if err != nil || push.Alerts[0].Alert.Title != "By hand" || len(push.Alerts[0].Alert.Tags) != 1 || push.Alerts[0].Key != "" {
			t.Errorf("%+v gave %+v, %v", request.Mapping, push, err)
		}
	}
}
