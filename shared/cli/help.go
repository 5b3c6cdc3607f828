package cli

import (
	"cmp"
	"errors"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// version is set by the Makefile.
var version string

func versionLine() string {
	built := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return "feedme " + cmp.Or(version, built)
}

var commandGroups = kong.Groups{
	"start":   "Get started:",
	"read":    "Read and rate:",
	"setup":   "Set up:",
	"operate": "Run a deployment:",
	"study":   "Measure the filter:",
}

// printHelp gives a subcommand those examples of its parent that are about it.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if node := ctx.Selected(); node != nil {
		if node.Detail == "" {
			node.Detail = inheritedExamples(node)
		}
		for _, flag := range node.Flags {
			flag.Help = cmp.Or(flag.Help, flag.Tag.Get("doc")) // a flag that is a field of the API has its text there
		}
		node.Group = nil // or its subcommands would be listed under that heading
	}
	options.Compact = true
	options.NoExpandSubcommands = true
	options.FlagsLast = true
	options.WrapUpperBound = 110
	return kong.DefaultHelpPrinter(options, ctx)
}

func inheritedExamples(node *kong.Node) string {
	own := "feedme " + node.Parent.Name + " " + node.Name
	lines := slices.DeleteFunc(examples(node.Parent), func(line string) bool { return !strings.Contains(line, own) })
	if len(lines) == 0 {
		return ""
	}
	return "Examples:\n\n" + strings.Join(lines, "\n")
}

func examples(node *kong.Node) []string {
	_, lines, _ := strings.Cut(node.Detail, "Examples:\n\n")
	return strings.Split(lines, "\n")
}

// usageError is a mistake in the arguments that only a running command can see.
type usageError struct{ error }

// finding is the error of a command that did its work, and found something that needs attention.
type finding struct{ error }

// helpFor names the help of the command in whose arguments parsing failed.
func helpFor(err error) string {
	words := []string{"--help"}
	if parsing, ok := errors.AsType[*kong.ParseError](err); ok {
		for node := parsing.Context.Selected(); node != nil && node.Parent != nil; node = node.Parent {
			if node != node.Parent.DefaultCmd {
				words = slices.Insert(words, 0, node.Name)
			}
		}
	}
	return "feedme " + strings.Join(words, " ")
}

// errorText words an error for a terminal. It may quote a feed, or another service's answer.
func errorText(err error) string {
	if errors.Is(err, domain.ErrUnauthorized) {
		// The server's advice is for someone who writes HTTP requests.
		return `the token is wrong or revoked; run "feedme login" again, or check the token in the environment`
	}
	lines := strings.Split(err.Error(), "\n")
	for i, line := range lines {
		lines[i] = text.Line(line)
	}
	return strings.Join(lines, "\n")
}
