package inbound

import (
	"cmp"

	"feedme/shared/domain"
)

// results puts into words how far a workflow, a job, a check, a deployment or a commit's status has come.
var results = map[string]string{
	"success": "passed", "failure": "failed", "error": "failed with an error", "startup_failure": "failed to start",
	"timed_out": "timed out", "cancelled": "was cancelled", "skipped": "was skipped", "inactive": "is inactive",
	"action_required": "needs approval", "waiting": "needs approval",
	"queued": "is queued", "pending": "is pending", "in_progress": "started",
}

// describeResult gives an alert a title like "Check lint failed on main: 2 errors".
func describeResult(alert *domain.Alert, what, name, result, branch, detail string) {
	alert.Title = joinParts(" ", what, name, cmp.Or(results[result], "finished"))
	alert.Title = joinParts(" on ", alert.Title, branch)
	if detail != name {
		alert.Title = joinParts(": ", alert.Title, detail)
	}
	setText(alert.Attributes, "name", name)
	setText(alert.Attributes, "conclusion", result)
	setText(alert.Attributes, "branch", branch)
}

func (e gitHubEvent) describeRun(alert *domain.Alert) {
	run := e.Run
	describeResult(alert, "Workflow", run.Name, run.Conclusion, run.Branch, run.DisplayTitle)
	alert.URL = run.URL
	setText(alert.Attributes, "workflow", run.Name)
}

func (e gitHubEvent) describeJob(alert *domain.Alert) {
	job := e.Job
	describeResult(alert, "Job", job.Name, cmp.Or(job.Conclusion, job.Status), job.Branch, job.Workflow)
	alert.URL = job.URL
	setText(alert.Attributes, "workflow", job.Workflow)
}

func (e gitHubEvent) describeCheck(alert *domain.Alert) {
	check := e.Check
	result := cmp.Or(check.Conclusion, check.Status)
	describeResult(alert, "Check", check.Name, result, check.Suite.Branch, check.Output.Title)
	alert.URL = check.URL
	alert.Summary = check.Output.Summary
}

func (e gitHubEvent) describeDeployment(alert *domain.Alert) {
	status := e.DeploymentStatus
	environment := cmp.Or(status.Environment, e.Deployment.Environment)
	describeResult(alert, "Deployment to", environment, status.State, e.Deployment.Ref, status.Description)
	alert.URL = firstLink(status.LogURL, status.TargetURL)
	setText(alert.Attributes, "environment", environment)
}

func (e gitHubEvent) describeStatus(alert *domain.Alert) {
	branch := ""
	if len(e.Branches) > 0 {
		branch = e.Branches[0].Name
	}
	describeResult(alert, "Status", e.Context, e.State, branch, e.Description)
	alert.URL = firstLink(e.TargetURL, e.Commit.URL)
}
