package inbound

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
)

// describeThread covers issues, pull requests and discussions, and comments and reviews on them.
func (e gitHubEvent) describeThread(p *Pushed, action string) {
	thread, noun := cmp.Or(e.PullRequest, e.Issue, e.Discussion), "Issue"
	switch {
	case e.PullRequest != nil || strings.Contains(thread.URL, "/pull/"): // comments on one come as an issue's
		noun = "Pull request"
	case e.Discussion != nil:
		noun = "Discussion"
	}
	said := cmp.Or(e.Comment, e.Review, thread)
	switch {
	case e.Comment != nil && action == "created":
		action = "commented on"
	case e.Comment != nil:
		action = "comment " + action
	case e.Review != nil:
		action = "reviewed (" + strings.ReplaceAll(strings.ToLower(e.Review.State), "_", " ") + ")"
	case action == "closed" && thread.Merged:
		action = "merged"
	case action == "synchronize":
		action = "updated"
	}
	p.Title = fmt.Sprintf("%s #%d %s: %s", noun, thread.Number, action, thread.Title)
	p.URL, p.Summary = cmp.Or(said.URL, thread.URL), said.Body
	for _, label := range thread.Labels {
		p.Tags = append(p.Tags, label.Name)
	}
	setText(p.Attributes, "resource", thread.URL) // so that the filter learns of the thread as one thing
	setText(p.Attributes, "state", thread.State)
	setText(p.Attributes, "opened_by", thread.User.Login)
	if e.PullRequest != nil {
		setText(p.Attributes, "branch", thread.Base.Ref)
		p.Attributes["draft"], p.Attributes["merged"] = domain.Flag(thread.Draft), domain.Flag(thread.Merged)
	}
}

func (e gitHubEvent) describeRelease(p *Pushed, action string) {
	release, noun := e.Release, "Release"
	if release.Draft {
		noun = "Draft release"
	} else if release.Prerelease {
		noun = "Pre-release"
	}
	// GitHub announces one publication under up to three of these actions.
	if !release.Draft && slices.Contains([]string{"created", "published", "released", "prereleased"}, action) {
		action, p.Key = "published", fmt.Sprintln(e.Repository.Name, noun, release.ID, release.Tag)
		setText(p.Attributes, "action", action)
	}
	if p.Title = fmt.Sprintf("%s %s %s", noun, release.Tag, action); release.Name != "" && release.Name != release.Tag {
		p.Title += ": " + release.Name
	}
	p.URL, p.Summary = release.URL, release.Body
	setText(p.Attributes, "tag", release.Tag)
	p.Attributes["prerelease"] = domain.Flag(release.Prerelease)
}

var conclusions = map[string]string{
	"success": "passed", "failure": "failed", "startup_failure": "failed to start", "timed_out": "timed out",
	"cancelled": "was cancelled", "skipped": "was skipped", "action_required": "needs approval",
}

func (e gitHubEvent) describeRun(p *Pushed) {
	run := e.Run
	if p.Title = "Workflow " + run.Name + " " + cmp.Or(conclusions[run.Conclusion], "finished"); run.Branch != "" {
		p.Title += " on " + run.Branch
	}
	if run.DisplayTitle != "" && run.DisplayTitle != run.Name {
		p.Title += ": " + run.DisplayTitle
	}
	p.URL = run.URL
	setText(p.Attributes, "workflow", run.Name)
	setText(p.Attributes, "conclusion", run.Conclusion)
	setText(p.Attributes, "branch", run.Branch)
}

func (e gitHubEvent) describeAdvisory(p *Pushed, action string, advisory *gitHubThing) {
	p.Title = "Advisory " + advisory.GHSA
	if name := e.Alert.Dependency.Package.Name; name != "" {
		p.Title = "Dependabot alert for " + name
		setText(p.Attributes, "package", name)
	}
	if p.Title += " " + action; advisory.Severity != "" {
		p.Title += " (" + advisory.Severity + ")"
	}
	p.Title += ": " + advisory.Summary
	p.URL = cmp.Or(e.Alert.URL, advisory.URL, "https://github.com/advisories/"+advisory.GHSA)
	p.Summary = advisory.Description
	setText(p.Attributes, "severity", advisory.Severity)
	setText(p.Attributes, "ghsa", advisory.GHSA)
	setText(p.Attributes, "cve", advisory.CVE)
}

func (e gitHubEvent) describePush(p *Pushed) {
	name := strings.TrimPrefix(strings.TrimPrefix(e.Ref, "refs/heads/"), "refs/tags/")
	var subjects []string
	for _, commit := range slices.Backward(e.Commits) {
		subject, _, _ := strings.Cut(commit.Message, "\n")
		subjects = append(subjects, subject)
	}
	switch {
	case e.Deleted:
		p.Title = name + " deleted"
	case len(subjects) == 0:
		p.Title = name + " pushed"
	case len(subjects) == 1:
		p.Title = fmt.Sprintf("1 commit pushed to %s: %s", name, subjects[0])
	default:
		p.Title = fmt.Sprintf("%d commits pushed to %s: %s", len(subjects), name, subjects[0])
		p.Summary = strings.Join(subjects, "; ")
	}
	p.URL = e.Compare
	setText(p.Attributes, "branch", name)
}
