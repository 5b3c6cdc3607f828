package inbound

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"feedme/shared/domain"
)

// IsGitHub reports whether a request claims to be a GitHub webhook.
func IsGitHub(header http.Header) bool { return header.Get("X-GitHub-Event") != "" }

// IsSigned reports whether a request carries a signature for VerifyGitHub to check.
// Gitea, when it has no secret, sends the header with nothing after the name of the hash.
func IsSigned(header http.Header) bool {
	return strings.TrimPrefix(header.Get("X-Hub-Signature-256"), "sha256=") != ""
}

// VerifyGitHub checks that body, as it arrived, was signed with secret.
func VerifyGitHub(header http.Header, body []byte, secret string) error {
	const fix = "set the inbox's secret as the webhook's secret on GitHub"
	if !IsSigned(header) {
		return domain.ErrUnauthorized.Errorf("the request has no X-Hub-Signature-256; " + fix)
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	want := "sha256=" + hex.EncodeToString(mac.Sum(nil))
	if secret == "" || !hmac.Equal([]byte(header.Get("X-Hub-Signature-256")), []byte(want)) {
		return domain.ErrUnauthorized.Errorf("the signature does not match; " + fix)
	}
	return nil
}

type gitHubUser struct{ Login string }

// gitHubThing has the fields that are read from whatever an event is about.
type gitHubThing struct {
	ID, Number                           int64
	Title, Name, Body, State, Conclusion string
	Summary, Description, Severity       string
	Merged, Draft, Prerelease            bool
	URL                                  string `json:"html_url"`
	Tag                                  string `json:"tag_name"`
	Branch                               string `json:"head_branch"`
	DisplayTitle                         string `json:"display_title"`
	GHSA                                 string `json:"ghsa_id"`
	CVE                                  string `json:"cve_id"`
	User                                 gitHubUser
	Labels                               []struct{ Name string }
	Base                                 struct{ Ref string }
	CVSS                                 struct{ Score float64 }

	Type, Content string // of a review on Gitea

	Status, Environment, Ref string
	Workflow                 string `json:"workflow_name"`
	LogURL                   string `json:"log_url"`
	TargetURL                string `json:"target_url"`
	Output                   struct{ Title, Summary string }
	Suite                    struct {
		Branch string `json:"head_branch"`
	} `json:"check_suite"`
}

type gitHubEvent struct {
	Action, Ref, Compare string
	Deleted              bool
	Sender, Organization gitHubUser
	Repository           struct {
		Name string `json:"full_name"`
		URL  string `json:"html_url"`
	}
	Commits []struct{ Message string }

	// A commit's status has its fields at the top.
	Context, State, Description string
	TargetURL                   string `json:"target_url"`
	Branches                    []struct{ Name string }
	Commit                      gitHubThing

	Job              gitHubThing `json:"workflow_job"`
	Check            gitHubThing `json:"check_run"`
	DeploymentStatus gitHubThing `json:"deployment_status"`
	Deployment       gitHubThing
	Run              gitHubThing `json:"workflow_run"`

	Issue, Discussion, Comment, Review, Release *gitHubThing
	PullRequest                                 *gitHubThing `json:"pull_request"`
	Advisory                                    *gitHubThing `json:"security_advisory"`
	RepositoryAdvisory                          *gitHubThing `json:"repository_advisory"`
	Alert                                       gitHubAlert
	Location                                    struct{ Details gitHubPlace } // of a secret
}

func parseGitHub(header http.Header, raw json.RawMessage) Push {
	kind := header.Get("X-GitHub-Event")
	event := decodeLoosely[gitHubEvent](raw)
	// A run is announced when it is requested and when it starts, and has no result until it is completed.
	if kind == "ping" || (kind == "workflow_run" && event.Action != "completed") {
		return Push{}
	}
	pushed := Pushed{
		Key:   header.Get("X-GitHub-Delivery"),
		Alert: domain.Alert{Authors: []string{event.Sender.Login}, Attributes: map[string]domain.Value{}},
	}
	alert := &pushed.Alert
	setText(alert.Attributes, "event", kind)
	setText(alert.Attributes, "action", event.Action)
	setText(alert.Attributes, "repository", event.Repository.Name)

	event.describe(kind, &pushed)
	if where := cmp.Or(event.Repository.Name, event.Organization.Login); where != "" {
		alert.Title = fmt.Sprintf("[%s] %s", where, alert.Title)
	}
	alert.URL = cmp.Or(alert.URL, event.Repository.URL)
	pushed.Alert = withOwnTitle(pushed.Alert, objectOf(raw))
	return pushOf(pushed)
}

func (e gitHubEvent) describe(kind string, pushed *Pushed) {
	alert := &pushed.Alert
	advisory := cmp.Or(e.Advisory, e.RepositoryAdvisory, e.Alert.Advisory)
	switch {
	case kind == "workflow_run":
		e.describeRun(alert)
	case kind == "workflow_job":
		e.describeJob(alert)
	case kind == "check_run":
		e.describeCheck(alert)
	case kind == "deployment_status":
		e.describeDeployment(alert)
	case kind == "status":
		e.describeStatus(alert)
	case kind == "code_scanning_alert":
		e.describeCodeScanning(alert)
	case strings.HasPrefix(kind, "secret_scanning_alert"):
		e.describeSecretScanning(alert)
	case kind == "push":
		e.describePush(alert)
	case e.Issue != nil || e.PullRequest != nil || e.Discussion != nil:
		e.describeThread(alert)
	case e.Release != nil:
		e.describeRelease(pushed)
	case advisory != nil:
		e.describeAdvisory(alert, advisory)
	default:
		alert.Title = joinParts(" ", spaced(kind), spaced(e.Action), e.Ref)
		alert.URL = e.Alert.URL
	}
}
