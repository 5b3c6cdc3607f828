package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"

	"feedme/shared/client"
	"feedme/shared/domain"
)

// session is one run of a command against a deployment. Kong hands it to Run, from the ProvideSession
// of the flags that the command or its group embeds.
type session struct {
	client.Client
	*console
	ctx    context.Context
	asJSON bool
	// team is the one that the operator named.
	team string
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
	return &session{Client: c, console: con, ctx: ctx, asJSON: f.JSON}, err
}

type operatorFlags struct {
	asOperator
	jsonFlag
}

func (f operatorFlags) ProvideSession(ctx context.Context, con *console) (*session, error) {
	c, err := f.client()
	return &session{Client: c, console: con, ctx: ctx, asJSON: f.JSON}, err
}

func call[T any](s *session, method, path string, in any) (T, error) {
	return client.Call[T](s.ctx, s.Client, method, path, in)
}

func get[T any](s *session, path string) (T, error) { return call[T](s, http.MethodGet, path, nil) }

// listLong reads up to most items of a list that may take a while, or all of it if most is zero.
func listLong[T any](s *session, doing, path string, most int) ([]T, error) {
	bar := s.progress(-1, doing)
	defer func() { _ = bar.Finish() }() // a bar is only a courtesy
	return client.ListCounting[T](s.ctx, s.Client, path, most, func(n int) { _ = bar.Set(n) })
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

// perform makes a request and reports its answer.
func perform[T any](s *session, method, path string, in any, forPeople func(T)) error {
	result, err := call[T](s, method, path, in)
	if err != nil {
		return err
	}
	return report(s, result, forPeople)
}

// confirm makes a request that has no answer, and says that it is done.
func (s *session) confirm(method, path, format string, args ...any) error {
	return perform(s, method, path, nil, func(client.None) { s.say(format, args...) })
}

// each does the same to several things, and reports the results as a list. A refusal of one is told,
// and does not stop the rest.
func each[In, Out any](s *session, doing string, things []In, name func(In) string, do func(In) (Out, error), forPeople func(Out)) error {
	bar := s.progress(len(things), doing)
	results := []Out{}
	var failure error
	for _, thing := range things {
		result, err := do(thing)
		_ = bar.Clear() // a bar is only a courtesy
		if _, refused := domain.RefusalOf(err); err != nil && (!refused || len(things) == 1 || errors.Is(err, domain.ErrUnauthorized)) {
			failure = err
			break
		}
		if err != nil {
			s.note("%s: %v", name(thing), err)
		} else if results = append(results, result); !s.asJSON {
			forPeople(result)
		}
		_ = bar.Add(1)
	}
	if failure == nil && len(results) < len(things) {
		failure = fmt.Errorf("%d of %d failed", len(things)-len(results), len(things))
	}
	return errors.Join(failure, report(s, results, func([]Out) {}))
}
