package inbound

import (
	"cmp"
	"fmt"
	"strconv"

	"feedme/shared/domain"
)

// gitHubAlert is a finding of Dependabot, of code scanning or of secret scanning. It leaves out the field
// "secret", which would pass a leaked key on to every destination.
type gitHubAlert struct {
	Number     int64
	URL        string       `json:"html_url"`
	Advisory   *gitHubThing `json:"security_advisory"`
	Dependency struct{ Package struct{ Name string } }

	Rule struct {
		ID, Name, Description, Severity string
		SecuritySeverity                string `json:"security_severity_level"`
	}
	Tool     struct{ Name string }
	Instance struct {
		Message  struct{ Text string }
		Location gitHubPlace
	} `json:"most_recent_instance"`

	SecretType           string `json:"secret_type"`
	SecretName           string `json:"secret_type_display_name"`
	Validity, Resolution string
}

type gitHubPlace struct {
	Path string
	Line int `json:"start_line"`
}

func (p gitHubPlace) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return p.Path + ":" + strconv.Itoa(p.Line)
}

// describeFinding gives an alert a title like "Code scanning alert #4 created (high): Unchecked input".
func (e gitHubEvent) describeFinding(alert *domain.Alert, scanner, remark, found string) {
	alert.Title = fmt.Sprintf("%s alert #%d %s", scanner, e.Alert.Number, spaced(e.Action))
	if remark != "" {
		alert.Title += " (" + spaced(remark) + ")"
	}
	alert.Title = joinParts(": ", alert.Title, found)
	alert.URL = e.Alert.URL
}

func (e gitHubEvent) describeCodeScanning(alert *domain.Alert) {
	rule := e.Alert.Rule
	instance := e.Alert.Instance
	severity := cmp.Or(rule.SecuritySeverity, rule.Severity)
	e.describeFinding(alert, "Code scanning", severity, cmp.Or(rule.Description, rule.Name, rule.ID))
	alert.Summary = joinParts(": ", instance.Location.String(), instance.Message.Text)
	setText(alert.Attributes, "severity", severity)
	setText(alert.Attributes, "rule", rule.ID)
	setText(alert.Attributes, "tool", e.Alert.Tool.Name)
	setText(alert.Attributes, "path", instance.Location.Path)
}

func (e gitHubEvent) describeSecretScanning(alert *domain.Alert) {
	secret := e.Alert
	e.describeFinding(alert, "Secret scanning", secret.Resolution, cmp.Or(secret.SecretName, spaced(secret.SecretType)))
	alert.Summary = e.Location.Details.String()
	setText(alert.Attributes, "secret_type", secret.SecretType)
	setText(alert.Attributes, "validity", secret.Validity)
	setText(alert.Attributes, "path", e.Location.Details.Path)
}
