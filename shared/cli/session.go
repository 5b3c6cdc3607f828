package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"feedme/shared/client"
	"feedme/shared/domain"
)

// session is one run of a command against a deployment. Kong hands it to Run, from the ProvideSession
// of the flags that the command or its group embeds.
type session struct {
	*console
	api    client.Client
	ctx    context.Context
	asJSON bool
}

type jsonFlag struct {
	JSON bool `help:"Print JSON, for scripts."`
}

type userFlags struct {
	asUser
	jsonFlag
}

func (f userFlags) ProvideSession(ctx context.Context, con *console) (*session, error) {
	c, err := f.client()
	return &session{api: c, console: con, ctx: ctx, asJSON: f.JSON}, err
}

type operatorFlags struct {
	asOperator
	jsonFlag
}

func (f operatorFlags) ProvideSession(ctx context.Context, con *console) (*session, error) {
	c, err := f.client()
	return &session{api: c, console: con, ctx: ctx, asJSON: f.JSON}, err
}

// readLong reads up to limit items of a list that may take a while, or all of it if limit is zero.
func readLong[T any](s *session, doing string, limit int, list func(client.ListOptions) ([]T, error)) ([]T, error) {
	bar := s.progress(-1, doing)
	defer bar.finish()
	return list(client.ListOptions{Limit: limit, Progress: bar.set})
}

// report prints a result: as JSON for a script, or else through forPeople.
func report[T any](s *session, result T, forPeople func(T)) error {
	if !s.asJSON {
		forPeople(result)
		return nil
	}
	encoder := json.NewEncoder(s.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

// confirm says that something is done which has no result.
func (s *session) confirm(format string, args ...any) error {
	return report(s, struct{}{}, func(struct{}) { s.say(format, args...) })
}

// each does the same to several things, and reports the results as a list. A refusal of one is told,
// and does not stop the rest.
func each[In, Out any](
	s *session, doing string, things []In, name func(In) string, do func(In) (Out, error), forPeople func(Out),
) error {
	bar := s.progress(len(things), doing)
	results := []Out{}
	var failure error
	for i, thing := range things {
		result, err := do(thing)
		bar.clear()
		if err != nil && (len(things) == 1 || !concernsOne(err)) {
			failure = err
			break
		}
		if err != nil {
			s.note("%s: %v", name(thing), err)
		} else {
			results = append(results, result)
			if !s.asJSON {
				forPeople(result)
			}
		}
		bar.set(i + 1)
	}
	if failure == nil && len(results) < len(things) {
		failure = fmt.Errorf("%d of %d failed", len(things)-len(results), len(things))
	}
	return errors.Join(failure, report(s, results, func([]Out) {}))
}

// concernsOne reports whether an error is about the thing that was asked for, so that the next may still succeed.
func concernsOne(err error) bool {
	kind, refused := domain.RefusalOf(err)
	return refused && kind != domain.ErrUnauthorized
}
