package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode"

	"golang.org/x/term"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type teachCommand struct {
	asUser
	Count int `default:"30" help:"How many alerts to rate."`
}

func (teachCommand) Help() string {
	return `It shows the alerts that your filter would learn most from, one at a time. Thirty take about two minutes.
Press u if you would want the alert and d if not, s to skip it, z to undo, and q to stop.

Examples:

  feedme teach
  feedme teach --count 10`
}

func (c teachCommand) Validate() error {
	if c.Count < 1 {
		return errors.New("--count must be at least 1")
	}
	return nil
}

// An answer is what the user says about an alert.
type answer int

const (
	answerWant answer = iota
	answerDoNotWant
	answerSkip
	answerUndo
	answerStop
)

const (
	keyInterrupt = 3 // Ctrl-C, which a raw terminal passes on as a key
	keyEnd       = 4 // Ctrl-D
	keyEscape    = 27
)

var answerKeys = map[rune]answer{
	'u': answerWant, 'y': answerWant,
	'd': answerDoNotWant, 'n': answerDoNotWant,
	's': answerSkip,
	'z': answerUndo,
	'q': answerStop, keyInterrupt: answerStop, keyEnd: answerStop,
}

// A lesson is one run of feedme teach.
type lesson struct {
	session *session
	keys    *bufio.Reader
	rated   []domain.Item
	skipped []string
	// again is an alert whose rating was undone, to ask about next.
	again *domain.Item
}

func (c teachCommand) Run(ctx context.Context, con *console) error {
	api, err := c.client()
	if err != nil {
		return err
	}
	l := &lesson{session: &session{console: con, api: api, ctx: ctx}, keys: bufio.NewReader(con.in)}
	for {
		next, err := l.fetch()
		if err != nil {
			return err
		}
		if len(next.Items) == 0 {
			con.say("There is nothing left to rate. There will be more as alerts arrive.")
		}
		if len(next.Items) == 0 || len(l.rated) == c.Count {
			return l.finish(next.Progress)
		}
		l.show(next, c.Count)
		given, err := l.ask()
		if err != nil {
			return err
		}
		if given == answerStop {
			return l.finish(next.Progress)
		}
		if err := l.record(next.Items[0], given); err != nil {
			return err
		}
	}
}

func (l *lesson) fetch() (wire.Teach, error) {
	// A rating that had to be queued may not show yet, and its alert must not be asked about twice.
	exclude := slices.Clone(l.skipped)
	if len(l.rated) > 0 {
		exclude = append(exclude, l.rated[len(l.rated)-1].ID)
	}
	next, err := l.session.api.Teach(l.session.ctx, wire.TeachQuery{Limit: 1, Skip: wire.SkipList(exclude)})
	if l.again != nil {
		next.Items = []domain.Item{*l.again}
	}
	return next, err
}

func (l *lesson) show(next wire.Teach, count int) {
	const summaryLength = 400
	s := l.session
	item := next.Items[0]
	s.say("%s", next.Progress.Summary)
	s.say("\n%d of %d · %s", len(l.rated)+1, count, item.SourceTitle)
	s.say("%s", item.Title)
	for _, detail := range []string{text.Shorten(item.Summary, summaryLength), item.URL} {
		if detail != "" {
			s.say("  %s", detail)
		}
	}
}

func (l *lesson) ask() (answer, error) {
	s := l.session
	fmt.Fprint(s.out, "Would you want this? [u] yes  [d] no  [s] skip  [z] undo  [q] stop ")
	defer fmt.Fprintln(s.out)
	if keyboard, ok := terminal(s.in); ok {
		state, err := term.MakeRaw(int(keyboard.Fd())) // so that a key needs no Enter
		if err != nil {
			return answerStop, err
		}
		defer func() { _ = term.Restore(int(keyboard.Fd()), state) }() // it fails only if the terminal has gone
	}
	return await(s.ctx, func() (answer, error) { return readAnswer(l.keys) })
}

// readAnswer waits for a key that means something.
func readAnswer(keys *bufio.Reader) (answer, error) {
	for {
		key, _, err := keys.ReadRune()
		if errors.Is(err, io.EOF) {
			return answerStop, nil
		}
		if err != nil {
			return answerStop, err
		}
		if key == keyEscape {
			// Arrows and the like arrive as several characters at once, of which the last may be a letter.
			_, _ = keys.Discard(keys.Buffered())
		}
		if given, known := answerKeys[unicode.ToLower(key)]; known {
			return given, nil
		}
	}
}

func (l *lesson) record(item domain.Item, given answer) error {
	l.again = nil
	switch given {
	case answerWant:
		return l.rate(item, domain.Up, "Wanted.")
	case answerDoNotWant:
		return l.rate(item, domain.Down, "Not wanted.")
	case answerUndo:
		return l.undo(item)
	default:
		l.skipped = append(l.skipped, item.ID)
		return nil
	}
}

func (l *lesson) rate(item domain.Item, thumb domain.Thumb, told string) error {
	if _, err := l.session.api.Rate(l.session.ctx, item.ID, wire.NewRating{Rating: thumb}); err != nil {
		return err
	}
	l.rated = append(l.rated, item)
	fmt.Fprint(l.session.out, told+" ")
	return nil
}

// undo withdraws the latest rating. Without one, it asks about the present alert again.
func (l *lesson) undo(present domain.Item) error {
	if len(l.rated) == 0 {
		l.again = &present
		return nil
	}
	latest := l.rated[len(l.rated)-1]
	if err := l.session.api.WithdrawRating(l.session.ctx, latest.ID); err != nil {
		return err
	}
	l.rated = l.rated[:len(l.rated)-1]
	l.again = &latest
	fmt.Fprint(l.session.out, "Undone. ")
	return nil
}

// finish gives the filter a moment to learn the last ratings, so that the closing figure includes them.
func (l *lesson) finish(progress wire.TeachProgress) error {
	const tries, pause = 5, 300 * time.Millisecond
	for try := 0; try < tries && progress.Learning && len(l.rated) > 0; try++ {
		time.Sleep(pause)
		next, err := l.fetch()
		if err != nil {
			return err
		}
		progress = next.Progress
	}
	l.session.say("You rated %s. %s", text.Plural(len(l.rated), "alert"), progress.Summary)
	return nil
}
