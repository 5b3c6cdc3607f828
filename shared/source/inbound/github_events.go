package inbound

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
)

// describeThread covers issues, pull requests and discussions, and comments and reviews on them.
func (e gitHubEvent) describeThread(alert *domain.Alert) {
	thread := cmp.Or(e.PullRequest, e.Issue, e.Discussion)
	noun := "Issue"
	switch {
	case e.PullRequest != nil || strings.Contains(thread.URL, "/pull/"): // comments on one come as an issue's
		noun = "Pull request"
	case e.Discussion != nil:
		noun = "Discussion"
	}
	alert.Title = fmt.Sprintf("%s #%d %s: %s", noun, thread.Number, e.threadAction(thread), thread.Title)
	said := cmp.Or(e.Comment, e.Review, thread)
	alert.URL = cmp.Or(said.URL, thread.URL)
	alert.Summary = cmp.Or(said.Body, said.Content)
	if e.Review != nil {
		setText(alert.Attributes, "review", e.Review.verdict())
	}
	for _, label := range thread.Labels {
		alert.Tags = append(alert.Tags, label.Name)
	}
	setText(alert.Attributes, "resource", thread.URL) // so that the filter learns of the thread as one thing
	setText(alert.Attributes, "state", thread.State)
	setText(alert.Attributes, "opened_by", thread.User.Login)
	if e.PullRequest != nil {
		setText(alert.Attributes, "branch", thread.Base.Ref)
		alert.Attributes["draft"] = domain.Flag(thread.Draft)
		alert.Attributes["merged"] = domain.Flag(thread.Merged)
	}
}

func (e gitHubEvent) threadAction(thread *gitHubThing) string {
	switch {
	case e.Comment != nil && e.Action == "created":
		return "commented on"
	case e.Comment != nil:
		return "comment " + spaced(e.Action)
	case e.Review != nil:
		return "reviewed (" + spaced(e.Review.verdict()) + ")"
	case e.Action == "closed" && thread.Merged:
		return "merged"
	case e.Action == "synchronize":
		return "updated"
	}
	return spaced(e.Action)
}

// giteaVerdicts gives GitHub's word for each type of review on Gitea and Forgejo.
var giteaVerdicts = map[string]string{
	"pull_request_review_approved": "approved",
	"pull_request_review_rejected": "changes_requested",
	"pull_request_review_comment":  "commented",
}

// verdict is what a review concludes.
func (t gitHubThing) verdict() string {
	return cmp.Or(strings.ToLower(t.State), giteaVerdicts[t.Type], "commented")
}

// publishing are the actions under which GitHub announces one publication, up to three times.
var publishing = []string{"created", "published", "released", "prereleased"}

func (e gitHubEvent) describeRelease(pushed *Pushed) {
	alert := &pushed.Alert
	release := e.Release
	noun := "Release"
	if release.Draft {
		noun = "Draft release"
	} else if release.Prerelease {
		noun = "Pre-release"
	}
	action := spaced(e.Action)
	if !release.Draft && slices.Contains(publishing, action) {
		action = "published"
		pushed.Key = fmt.Sprintln(e.Repository.Name, noun, release.ID, release.Tag)
		setText(alert.Attributes, "action", action)
	}
	alert.Title = joinParts(" ", noun, release.Tag, action)
	if release.Name != release.Tag {
		alert.Title = joinParts(": ", alert.Title, release.Name)
	}
	alert.URL = release.URL
	alert.Summary = release.Body
	setText(alert.Attributes, "tag", release.Tag)
	alert.Attributes["prerelease"] = domain.Flag(release.Prerelease)
}

func (e gitHubEvent) describeAdvisory(alert *domain.Alert, advisory *gitHubThing) {
	alert.Title = "Advisory " + advisory.GHSA
	if name := e.Alert.Dependency.Package.Name; name != "" {
		alert.Title = "Dependabot alert for " + name
		setText(alert.Attributes, "package", name)
	}
	alert.Title += " " + spaced(e.Action)
	if advisory.Severity != "" {
		alert.Title += " (" + advisory.Severity + ")"
	}
	alert.Title += ": " + advisory.Summary
	alert.URL = cmp.Or(e.Alert.URL, advisory.URL, "https://github.com/advisories/"+advisory.GHSA)
	alert.Summary = advisory.Description
	setText(alert.Attributes, "severity", advisory.Severity)
	setText(alert.Attributes, "ghsa", advisory.GHSA)
	setText(alert.Attributes, "cve", advisory.CVE)
	if advisory.CVSS.Score > 0 { // zero is how GitHub writes none
		alert.Attributes["cvss"] = domain.Number(advisory.CVSS.Score)
	}
}

func (e gitHubEvent) describePush(alert *domain.Alert) {
	name := strings.TrimPrefix(strings.TrimPrefix(e.Ref, "refs/heads/"), "refs/tags/")
	var subjects []string
	for _, commit := range slices.Backward(e.Commits) {
		subject, _, _ := strings.Cut(commit.Message, "\n")
		subjects = append(subjects, subject)
	}
	switch {
	case e.Deleted:
		alert.Title = name + " deleted"
	case len(subjects) == 0:
		alert.Title = name + " pushed"
	case len(subjects) == 1:
		alert.Title = fmt.Sprintf("1 commit pushed to %s: %s", name, subjects[0])
	default:
		alert.Title = fmt.Sprintf("%d commits pushed to %s: %s", len(subjects), name, subjects[0])
		alert.Summary = strings.Join(subjects, "; ")
	}
	alert.URL = e.Compare
	setText(alert.Attributes, "branch", name)
}
