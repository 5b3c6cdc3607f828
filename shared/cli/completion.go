package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completeWord is the hidden first argument with which a shell asks what may come next.
const completeWord = "__complete"

// Each script offers file names when feedme offers nothing.
var completionScripts = map[string]string{
	"bash": `_feedme() {
	local IFS=$'\n'
	COMPREPLY=($("$1" __complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _feedme feedme
`,
	"zsh": `#compdef feedme
_feedme() {
	local -a offers
	offers=(${(f)"$(${words[1]} __complete "${(@)words[2,CURRENT]}" 2>/dev/null)"})
	if (( $#offers )); then compadd -- $offers; else _files; fi
}
if [[ $funcstack[1] == _feedme ]]; then _feedme "$@"; else compdef _feedme feedme; fi
`,
	"fish": `function __feedme_offers
	set -l current (commandline -ct)
	feedme __complete (commandline -opc)[2..-1] "$current" 2>/dev/null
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

// complete returns the commands, flags or values that the last of the words may become.
func complete(node *kong.Node, words []string) (offers []string) {
	if len(words) == 0 {
		return nil
	}
	typed, position := words[len(words)-1], 0
	var awaited *kong.Flag // a flag whose value comes next
	for _, word := range words[:len(words)-1] {
		child := slices.IndexFunc(node.Children, func(n *kong.Node) bool { return n.Name == word || slices.Contains(n.Aliases, word) })
		switch {
		case word == "=": // bash splits --mode=shadow in three
		case awaited != nil:
			awaited = nil
		case strings.HasPrefix(word, "-"):
			if flag := flagNamed(node, word); flag != nil && !flag.IsBool() {
				awaited = flag
			}
		case child >= 0:
			node = node.Children[child]
		default:
			position++
		}
	}
	name, _, joined := strings.Cut(typed, "=")
	switch flag := flagNamed(node, name); {
	case awaited != nil:
		offers, typed = awaited.EnumSlice(), strings.TrimPrefix(typed, "=")
	case joined && flag != nil:
		for _, value := range flag.EnumSlice() {
			offers = append(offers, name+"="+value)
		}
	case strings.HasPrefix(typed, "-"):
		for _, flag := range slices.Concat(node.AllFlags(true)...) {
			if offers = append(offers, "--"+flag.Name); flag.Tag.Negatable != "" {
				offers = append(offers, "--no-"+flag.Name)
			}
		}
	case position < len(node.Positional):
		offers = node.Positional[position].EnumSlice()
	default:
		for _, child := range node.Children {
			if !child.Hidden {
				offers = append(offers, child.Name)
			}
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool {
		return offer == "" || strings.HasSuffix(offer, "=") || !strings.HasPrefix(offer, typed)
	})
}

func flagNamed(node *kong.Node, word string) *kong.Flag {
	for _, flag := range slices.Concat(node.AllFlags(true)...) {
		if word == "--"+flag.Name || word == "-"+string(flag.Short) {
			return flag
		}
	}
	return nil
}
