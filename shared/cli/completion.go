package cli

import (
	"fmt"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
)

// Each script has the shell run feedme with the line so far in COMP_LINE, which offerCompletions answers. The
// shell offers file names when feedme offers nothing.
var completionScripts = map[string]string{
	"bash": `complete -o default -C feedme feedme
`,
	"zsh": `autoload -U +X bashcompinit && bashcompinit
complete -o default -C feedme feedme
`,
	"fish": `function __feedme_offers
	set -lx COMP_LINE (commandline -cp)
	feedme
end
complete -c feedme -f -n 'count (__feedme_offers) >/dev/null' -a '(__feedme_offers)'
`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"One of ${enum}."`
}

func (completionCommand) Help() string {
	return `Put the line for your shell in its start-up file:

  eval "$(feedme completion bash)"
  eval "$(feedme completion zsh)"
  feedme completion fish | source`
}

func (c completionCommand) Run(con *console) error {
	_, err := fmt.Fprint(con.out, completionScripts[c.Shell])
	return err
}

// offerCompletions prints what may come next, if it is a shell's completion that runs the program, and reports
// whether it is.
func offerCompletions(parser *kong.Kong) bool {
	offered := false
	kongplete.Complete(parser, kongplete.WithExitFunc(func(int) { offered = true }))
	return offered
}
