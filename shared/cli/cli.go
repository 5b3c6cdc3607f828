// Package cli is the feedme command line. It has a file for each command; tokens.go is a short example.
//
// A command is a struct whose tags give its flags and help, which the library kong reads, with a Run method. The
// struct commands, below, lists them. Most Run methods get a session, call the API through its client, and pass the
// result to report, which prints it for a person or as JSON.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"feedme/shared/notify"

	"github.com/alecthomas/kong"
)

type commands struct {
	Version kong.VersionFlag `help:"Show the version."`

	Demo       demoCommand       `cmd:"" group:"start" help:"Show the whole loop on a sample feed, with no network."`
	Serve      serveCommand      `cmd:"" group:"start" help:"Run FeedMe as one process, with its data in a folder."`
	Login      loginCommand      `cmd:"" group:"start" help:"Log in to the local server, or with a link to any deployment."`
	Logout     logoutCommand     `cmd:"" group:"start" help:"Forget the login, and revoke its token."`
	Completion completionCommand `cmd:"" group:"start" help:"Print a script that completes commands in your shell."`

	Status   statusCommand   `cmd:"" group:"read" help:"Show how your filter is doing, and anything that fails."`
	History  historyCommand  `cmd:"" group:"read" help:"List your alerts, delivered or not."`
	Why      whyCommand      `cmd:"" group:"read" help:"Explain what became of an alert or a link."`
	Story    storyCommand    `cmd:"" group:"read" help:"List what other feeds told of an alert's event, or part it from them."`
	Rate     rateCommand     `cmd:"" group:"read" help:"Give an alert a thumbs-up or a thumbs-down."`
	Teach    teachCommand    `cmd:"" group:"read" help:"Rate the alerts that your filter would learn most from."`
	Examples examplesCommand `cmd:"" group:"read" help:"Teach your filter with things that you already like."`
	Monitor  monitorCommand  `cmd:"" group:"read" help:"Show alerts as desktop notifications, with thumbs."`
	Send     sendCommand     `cmd:"" group:"read" help:"Push an alert to an inbox."`

	Feeds        feedsCommand        `cmd:"" group:"setup" help:"Follow feeds, and import OPML."`
	Reader       readerCommand       `cmd:"" group:"setup" help:"Work inside Miniflux or FreshRSS."`
	Inboxes      inboxesCommand      `cmd:"" group:"setup" help:"Make addresses that apps push alerts to."`
	Destinations destinationsCommand `cmd:"" group:"setup" help:"Say where alerts go, and see what was sent."`
	Rules        rulesCommand        `cmd:"" group:"setup" help:"Always deliver, or always hold, some alerts."`
	Lists        listsCommand        `cmd:"" group:"setup" help:"Keep lists of words for rules to look for."`
	Settings     settingsCommand     `cmd:"" group:"setup" help:"Set your miss budget, quiet hours and digest."`
	Tokens       tokensCommand       `cmd:"" group:"setup" help:"Manage your API tokens."`
	Apply        applyCommand        `cmd:"" group:"setup" help:"Make your set-up match a YAML file."`
	Export       exportCommand       `cmd:"" group:"setup" help:"Print your configuration, feeds or ratings."`

	Users      usersCommand      `cmd:"" group:"operate" help:"Invite people, and make shared channels."`
	Teams      teamsCommand      `cmd:"" group:"operate" help:"Manage teams."`
	Audit      auditCommand      `cmd:"" group:"operate" help:"Show who changed the team's people and channels."`
	SigninLink signinLinkCommand `cmd:"" group:"operate" help:"Make a link that signs a user in."`
	Health     healthCommand     `cmd:"" group:"operate" help:"Fail unless the server answers."`
	Queues     queuesCommand     `cmd:"" group:"operate" help:"Show the queues and their dead letters, and re-send those."`
	Backup     backupCommand     `cmd:"" group:"operate" help:"Copy all data to a file, while serving."`
	Restore    restoreCommand    `cmd:"" group:"operate" help:"Fill a new deployment from a backup."`
	Check      checkCommand      `cmd:"" group:"operate" help:"Recompute the counts from the ratings, and report any difference."`
	Eval       evalCommand       `cmd:"" group:"study" help:"Replay a rating log through the filter and measure it."`
	Analyze    analyzeCommand    `cmd:"" group:"study" help:"Study a rating log: what predicts a like, and how the evidence is linked."`
}

// console is where a command reads and writes, so that tests can call it.
type console struct {
	in       io.Reader
	out, err io.Writer
}

// Main runs the command that the process's arguments name, and returns the exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return run(ctx, os.Args[1:], &console{os.Stdin, os.Stdout, os.Stderr})
}

// The exit codes, beside 0.
const (
	exitFailure = 1
	exitUsage   = 2
	// exitFinding means that the command worked, and found something that needs attention.
	exitFinding     = 3
	exitInterrupted = 130
)

func newParser(ctx context.Context, con *console, exit func(int)) *kong.Kong {
	return kong.Must(&commands{}, kong.Name("feedme"), kong.Writers(con.out, con.err), kong.Exit(exit),
		kong.Description("An alert filter that cuts the noise, shows what it missed, and loses nothing."),
		kong.Help(printHelp), commandGroups,
		kong.Vars{"version": versionLine(), "kinds": strings.Join(notify.KindNames(), ",")},
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(con))
}

// forgetEmptyVariables keeps FEEDME_DATA= from meaning this folder, and FEEDME_LISTEN= every interface.
func forgetEmptyVariables() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == "" && strings.HasPrefix(name, "FEEDME_") {
			os.Unsetenv(name)
		}
	}
}

// run returns the exit code.
func run(ctx context.Context, args []string, con *console) int {
	forgetEmptyVariables()
	answered := false // by --help or --version
	parser := newParser(ctx, con, func(int) { answered = true })
	if offerCompletions(parser) {
		return 0
	}
	switch {
	case len(args) == 0:
		args = []string{"--help"}
	case args[0] == "help":
		args = append(slices.Clone(args[1:]), "--help")
	}
	command, err := parser.Parse(args)
	if answered {
		return 0
	}
	if err != nil {
		fmt.Fprintf(con.err, "feedme: %s\nFor help, run: %s\n", errorText(err), helpFor(err))
		return exitUsage
	}
	err = command.Run()
	if err == nil {
		return 0
	}
	if ctx.Err() != nil {
		fmt.Fprintln(con.err, "feedme: interrupted")
		return exitInterrupted
	}
	fmt.Fprintf(con.err, "feedme: %s\n", errorText(err))
	if _, ok := errors.AsType[usageError](err); ok {
		return exitUsage
	}
	if _, ok := errors.AsType[finding](err); ok {
		return exitFinding
	}
	return exitFailure
}
