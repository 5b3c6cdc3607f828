package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"feedme/shared/cli/config"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

type applyCommand struct {
	File   string `arg:"" help:"A YAML file, or - for standard input."`
	DryRun bool   `help:"Show what would change, and change nothing."`
	Prune  bool   `help:"Also remove what the file lacks, in the sections that it has."`
	userFlags
}

func (applyCommand) Help() string {
	return `Examples:

  feedme export config > feedme.yaml
  feedme apply feedme.yaml --dry-run
  feedme apply feedme.yaml --prune`
}

// applied is what a run did or, if it is dry, would do.
type applied struct {
	DryRun  bool          `json:"dry_run"`
	Changes []config.Step `json:"changes"`
	// Kept is what --prune would remove.
	Kept []config.Step `json:"kept"`
}

func (c applyCommand) Run(s *session) error {
	plan, err := c.plan(s)
	if _, ok := errors.AsType[config.Mistakes](err); ok {
		return fmt.Errorf("nothing was changed, because of mistakes in %s:\n%w", c.File, err)
	}
	if err != nil {
		return err
	}
	if len(plan.Unset) > 0 {
		s.note("These secrets stay as they are, since their variables are not set: %s", strings.Join(plan.Unset, ", "))
	}
	result := applied{c.DryRun, []config.Step{}, []config.Step{}}
	if err = c.run(s, plan.Steps, &result); err == nil && c.Prune {
		err = c.run(s, plan.Removals, &result)
	} else {
		result.Kept = append(result.Kept, plan.Removals...)
	}
	return errors.Join(err, report(s, result, func(applied) {
		if err == nil {
			s.applied(result)
		}
	}))
}

func (c applyCommand) plan(s *session) (config.Plan, error) {
	content, err := s.readFile(c.File, config.MaxBytes)
	if err != nil {
		return config.Plan{}, err
	}
	file, err := config.Parse(content)
	if err != nil {
		return config.Plan{}, err
	}
	state, err := config.Load(s.ctx, s.api)
	if err != nil {
		return config.Plan{}, err
	}
	return state.Plan(file, os.Getenv, c.Prune)
}

// run goes on past a step that the server refuses, such as a feed that is down today.
func (c applyCommand) run(s *session, steps []config.Step, result *applied) error {
	bar := s.progress(len(steps), "Applying")
	defer bar.finish()
	failed := 0
	for i, step := range steps {
		var err error
		if !c.DryRun {
			err = step.Run(s.ctx, s.api)
		}
		bar.clear()
		_, refused := domain.RefusalOf(err)
		switch {
		case errors.Is(err, config.ErrWanted):
		case refused:
			failed++
			if step.Line > 0 {
				err = fmt.Errorf("line %d: %w", step.Line, err)
			}
			s.note("Could not %s %s: %v", step.Action, step, err)
		case err != nil:
			return err
		default:
			if result.Changes = append(result.Changes, step); !s.asJSON {
				s.step(step)
			}
		}
		bar.set(i + 1)
	}
	if failed > 0 {
		return fmt.Errorf("%d of %s failed; mend that, and apply the file again", failed, text.Plural(len(steps), "change"))
	}
	return nil
}

func (s *session) step(step config.Step) {
	s.say("%s %s", map[string]string{config.Add: "+", config.Change: "~", config.Remove: "-"}[step.Action], step)
	if step.Advice != "" {
		s.say("    %s", step.Advice)
	}
}

func (s *session) applied(result applied) {
	switch n := len(result.Changes); {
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
	state, err := config.Load(s.ctx, s.api)
	if err != nil {
		return err
	}
	return state.Write(s.out)
}
