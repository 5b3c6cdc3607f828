package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"feedme/shared/cli/config"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type applyCommand struct {
	File     string `arg:"" help:"A YAML file, or - for standard input."`
	DryRun   bool   `help:"Show what would change, and change nothing."`
	ExitCode bool   `help:"With --dry-run, exit with 3 if anything would change."`
	Prune    bool   `help:"Also remove what the file lacks, in the sections that it has."`
	userFlags
}

func (applyCommand) Help() string {
	return `Examples:

  feedme export config > feedme.yaml
  feedme apply feedme.yaml --dry-run
  feedme apply feedme.yaml --prune
  feedme apply feedme.yaml --prune --dry-run --exit-code`
}

func (c applyCommand) Validate() error {
	if c.ExitCode && !c.DryRun {
		return errors.New("--exit-code is for a dry run; add --dry-run")
	}
	return nil
}

// applied is what a run did or, if it is dry, would do.
type applied struct {
	DryRun  bool       `json:"dry_run"`
	Changes []fileStep `json:"changes"`
	Failed  []fileStep `json:"failed"`
	// Kept is what --prune would remove.
	Kept []wire.Step `json:"kept"`
}

// fileStep is a step with the line of the entry that called for it.
type fileStep struct {
	wire.Step
	Line int `json:"line,omitempty"`
}

func (c applyCommand) Run(s *session) error {
	content, err := s.readFile(c.File, wire.MaxConfigBytes)
	if err != nil {
		return err
	}
	file, err := config.Read(content)
	if err != nil {
		return c.refused(err)
	}
	result, err := c.apply(s, file)
	if problem, ok := errors.AsType[*wire.Problem](err); ok && len(problem.Mistakes) > 0 {
		return c.refused(file.Locate(problem.Mistakes))
	}
	if err != nil {
		return err
	}
	if err := report(s, result, s.applied); err != nil {
		return err
	}
	switch {
	case len(result.Failed) > 0:
		return fmt.Errorf("%d of %s failed; mend that, and apply the file again",
			len(result.Failed), text.Plural(len(result.Failed)+len(result.Changes), "change"))
	case c.ExitCode && len(result.Changes) > 0:
		return finding{errors.New("the server differs from the file")}
	}
	return nil
}

func (c applyCommand) refused(mistakes error) error {
	name := c.File
	if name == "-" {
		name = "the input"
	}
	return fmt.Errorf("nothing was changed, because of mistakes in %s:\n%w", name, mistakes)
}

// apply calls the server until that has no more to do, and tells of each step as it comes.
func (c applyCommand) apply(s *session, file config.File) (applied, error) {
	request := wire.Apply{Config: file.Config, Variables: map[string]string{}, DryRun: c.DryRun, Prune: c.Prune}
	for _, name := range file.Config.Variables() {
		request.Variables[name] = os.Getenv(name)
	}
	result := applied{DryRun: c.DryRun, Changes: []fileStep{}, Failed: []fileStep{}}
	bar := s.progress(-1, "Applying")
	defer bar.finish()
	for {
		answer, err := s.api.Apply(s.ctx, request)
		bar.clear()
		if err != nil {
			return result, err
		}
		if request.Cursor == "" && len(answer.Unset) > 0 {
			s.note("These secrets stay as they are, since their variables are not set: %s",
				strings.Join(answer.Unset, ", "))
		}
		for _, step := range answer.Changes {
			result.Changes = append(result.Changes, fileStep{Step: step, Line: file.Line(step.At)})
			s.changed(step)
		}
		for _, step := range answer.Failed {
			failed := fileStep{Step: step, Line: file.Line(step.At)}
			result.Failed = append(result.Failed, failed)
			s.failed(failed)
		}
		if answer.Next == "" {
			result.Kept = answer.Kept
			return result, nil
		}
		request.Cursor = answer.Next
		bar.set(len(result.Changes) + len(result.Failed))
	}
}

var stepSigns = map[wire.StepAction]string{wire.StepAdd: "+", wire.StepChange: "~", wire.StepRemove: "-"}

func (s *session) changed(step wire.Step) {
	if s.asJSON {
		return
	}
	s.say("%s %s", stepSigns[step.Action], step)
	if step.Advice != "" {
		s.say("    %s", step.Advice)
	}
}

func (s *session) failed(step fileStep) {
	why := step.Error
	if step.Line > 0 {
		why = fmt.Sprintf("line %d: %s", step.Line, why)
	}
	s.note("Could not %s %s: %s", step.Action, step.Step, why)
}

func (s *session) applied(result applied) {
	switch n := len(result.Changes); {
	case len(result.Failed) > 0:
		return
	case n == 0:
		s.say("Nothing to change.")
	case result.DryRun:
		s.say("%s to make. This was a dry run.", text.Plural(n, "change"))
	default:
		s.say("Made %s.", text.Plural(n, "change"))
	}
	s.section(len(result.Kept), "Not in the file, and still in effect (--prune removes them):")
	for _, step := range result.Kept {
		s.say("  %s", step)
	}
}

type exportConfig struct{ exportFlags }

func (exportConfig) Run(s *session) error {
	current, err := s.api.Config(s.ctx)
	if err != nil {
		return err
	}
	return config.Write(s.out, current)
}
