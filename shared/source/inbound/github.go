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
func IsSigned(header http.Header) bool { return header.Get("X-Hub-Signature-256") != "" }

// VerifyGitHub checks that body, as it arrived, was signed with secret.
func VerifyGitHub(header http.Header, body []byte, secret string) error {
	signature := header.Get("X-Hub-Signature-256")
	if signature == "" {
		return domain.ErrUnauthorized.Errorf("the request has no X-Hub-Signature-256; set the inbox's secret as the webhook's secret on GitHub")
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	if secret == "" || !hmac.Equal([]byte(signature), []byte("sha256="+hex.EncodeToString(mac.Sum(nil)))) {
		return domain.ErrUnauthorized.Errorf("the signature does not match; set the inbox's secret as the webhook's secret on GitHub")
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

	Issue, Discussion, Comment, Review, Release *gitHubThing
	PullRequest                                 *gitHubThing `json:"pull_request"`
	Run                                         *gitHubThing `json:"workflow_run"`
	Advisory                                    *gitHubThing `json:"security_advisory"`
	RepositoryAdvisory                          *gitHubThing `json:"repository_advisory"`
	Alert                                       struct {
		URL        string       `json:"html_url"`
		Advisory   *gitHubThing `json:"security_advisory"`
		Dependency struct{ Package struct{ Name string } }
	}
}

func parseGitHub(header http.Header, raw json.RawMessage) Push {
	kind, e := header.Get("X-GitHub-Event"), decodeLoosely[gitHubEvent](raw)
	// A run is announced when it is requested and when it starts, and has no result until it is completed.
	if kind == "ping" || kind == "workflow_run" && e.Action != "completed" {
		return Push{}
	}
	p := Pushed{Key: header.Get("X-GitHub-Delivery"), Alert: domain.Alert{
		Authors: []string{e.Sender.Login}, Attributes: map[string]domain.Value{},
	}}
	setText(p.Attributes, "event", kind)
	setText(p.Attributes, "action", e.Action)
	setText(p.Attributes, "repository", e.Repository.Name)

	action := strings.ReplaceAll(e.Action, "_", " ")
	switch advisory := cmp.Or(e.Advisory, e.RepositoryAdvisory, e.Alert.Advisory); {
	case e.Issue != nil || e.PullRequest != nil || e.Discussion != nil:
		e.describeThread(&p, action)
	case e.Release != nil:
		e.describeRelease(&p, action)
	case kind == "workflow_run" && e.Run != nil:
		e.describeRun(&p)
	case advisory != nil:
		e.describeAdvisory(&p, action, advisory)
	case kind == "push":
		e.describePush(&p)
	default:
		p.Title, p.URL = strings.Join([]string{strings.ReplaceAll(kind, "_", " "), action, e.Ref}, " "), e.Alert.URL
	}
	if where := cmp.Or(e.Repository.Name, e.Organization.Login); where != "" {
		p.Title = fmt.Sprintf("[%s] %s", where, p.Title)
	}
	p.URL = cmp.Or(p.URL, e.Repository.URL)
	return Push{Alerts: []Pushed{p}}
}
