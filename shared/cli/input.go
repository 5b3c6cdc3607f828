package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"feedme/shared/domain"
)

// await lets Ctrl-C end a read of standard input, which knows no context.
func await[T any](ctx context.Context, read func() (T, error)) (result T, err error) {
	type outcome struct {
		result T
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		result, err := read()
		done <- outcome{result, err}
	}()
	select {
	case <-ctx.Done():
		return result, ctx.Err()
	case o := <-done:
		return o.result, o.err
	}
}

// readFile reads a file, or standard input for "-", and refuses one of more than limit bytes.
func (s *session) readFile(path string, limit int64) ([]byte, error) {
	in := s.in
	name := "the input"
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
		name = path
	}
	content, err := await(s.ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(in, limit+1)) })
	if int64(len(content)) > limit {
		return nil, domain.ErrTooLarge.Errorf("%s is over the limit of %d MiB", name, limit>>20)
	}
	return content, err
}

// line reads a line of standard input.
func (s *session) line() (string, error) {
	lines := bufio.NewScanner(transform.NewReader(s.in, unicode.BOMOverride(transform.Nop)))
	return await(s.ctx, func() (string, error) {
		lines.Scan()
		return strings.TrimSpace(lines.Text()), lines.Err()
	})
}

// secret reads a line of standard input, which a terminal does not show.
func (s *session) secret(what string) (secret string, err error) {
	if file, ok := terminal(s.in); ok {
		secret, err = askHidden(file, s.err, what+": ")
	} else {
		secret, err = s.line()
	}
	secret = strings.TrimSpace(secret)
	if secret == "" {
		return "", fmt.Errorf("no %s came on standard input", what)
	}
	return secret, err
}

// askHidden reads keys raw, so that Ctrl-C ends the question and leaves the terminal as it was.
func askHidden(keys *os.File, out io.Writer, prompt string) (string, error) {
	state, err := term.MakeRaw(int(keys.Fd()))
	if err != nil {
		return "", err
	}
	answer, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{keys, out}, "").ReadPassword(prompt)
	return answer, errors.Join(err, term.Restore(int(keys.Fd()), state))
}

// sure is the flag of a command that destroys what cannot be put back.
type sure struct {
	Yes bool `short:"y" help:"Do not ask first."`
}

func (f sure) ask(s *session, question string, args ...any) error {
	if f.Yes {
		return nil
	}
	question = fmt.Sprintf(question, harmless(args)...)
	if _, ok := terminal(s.in); !ok {
		return errors.New(question + " To go ahead, add --yes")
	}
	fmt.Fprint(s.err, question+" Go ahead? [y/N] ")
	answer, err := s.line()
	if err == nil && !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
		return errors.New("nothing was changed")
	}
	return err
}
