package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// collection is a kind of thing that the API lists, and that a person may name in a command.
type collection[T any] struct {
	noun string
	// command lists the things, for a message to point to.
	command string
	// keys returns a thing's id, its name, and whatever else it answers to.
	keys func(T) []string
	// ordered says that the API's order matters. Other things are shown by name.
	ordered bool

	list   func(client.Client, context.Context) ([]T, error)
	delete func(client.Client, context.Context, string) error
}

func (c collection[T]) id(thing T) string { return c.keys(thing)[0] }

func (c collection[T]) name(thing T) string { return c.keys(thing)[1] }

func (c collection[T]) all(s *session) ([]T, error) {
	all, err := c.list(s.api, s.ctx)
	if !c.ordered {
		all = text.SortedBy(all, c.name)
	}
	return all, err
}

// table shows all the things, as showTable does.
func (c collection[T]) table(s *session, empty, header string, row func(T) []any) error {
	all, err := c.all(s)
	if err != nil {
		return err
	}
	return showTable(s, all, empty, header, row)
}

// find returns the thing that has an id or a name.
func (c collection[T]) find(s *session, named string) (T, error) {
	all, err := c.all(s)
	if err != nil {
		var none T
		return none, err
	}
	return c.among(all, named)
}

// findAll returns every named thing, or fails.
func (c collection[T]) findAll(s *session, names []string) ([]T, error) {
	all, err := c.all(s)
	if err != nil {
		return nil, err
	}
	found := make([]T, len(names))
	for i, named := range names {
		found[i], err = c.among(all, named)
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// among never settles for a part of a name, since what it finds may be deleted.
func (c collection[T]) among(all []T, named string) (T, error) {
	named = strings.TrimSpace(named)
	isNamed := func(key string) bool { return key != "" && strings.EqualFold(key, named) }
	var matches []T
	var ids []string
	for _, thing := range all {
		if c.id(thing) == named {
			return thing, nil
		}
		if slices.ContainsFunc(c.keys(thing)[1:], isNamed) {
			matches = append(matches, thing)
			ids = append(ids, c.id(thing))
		}
	}
	var none T
	switch len(matches) {
	case 0:
		return none, c.notFound(all, named)
	case 1:
		return matches[0], nil
	default:
		return none, domain.ErrInvalid.Errorf("more than one %s is called %q; use an id: %s",
			c.noun, named, strings.Join(ids, ", "))
	}
}

// notFound suggests the names that have the typed one in them.
func (c collection[T]) notFound(all []T, named string) error {
	const shortestPart, maxSuggestions = 3, 3
	var similar []string
	for _, thing := range all {
		hasPart := strings.Contains(strings.ToLower(c.name(thing)), strings.ToLower(named))
		if hasPart && len(named) >= shortestPart && len(similar) < maxSuggestions {
			similar = append(similar, fmt.Sprintf("%q", c.name(thing)))
		}
	}
	if len(similar) > 0 {
		return domain.ErrNotFound.Errorf("there is no %s %q; did you mean %s?",
			c.noun, named, strings.Join(similar, " or "))
	}
	return domain.ErrNotFound.Errorf(`there is no %s %q; "feedme %s" lists them`, c.noun, named, c.command)
}

// names returns a function that turns ids into a list of names.
func (c collection[T]) names(s *session) (func(ids []string) string, error) {
	all, err := c.all(s)
	byID := map[string]string{}
	for _, thing := range all {
		byID[c.id(thing)] = c.name(thing)
	}
	return func(ids []string) string {
		names := make([]string, len(ids))
		for i, id := range ids {
			names[i] = cmp.Or(byID[id], id)
		}
		return strings.Join(names, ", ")
	}, err
}

var errNoChange = usageError{errors.New("name a change with a flag; --help lists them")}

// findToChange is find for a command that has built a change from its flags. It refuses an empty change.
func (c collection[T]) findToChange(s *session, named string, change any) (T, error) {
	if reflect.ValueOf(change).IsZero() {
		var none T
		return none, errNoChange
	}
	return c.find(s, named)
}

// remove deletes nothing unless it finds everything that is named.
func (c collection[T]) remove(s *session, names ...string) error {
	found, err := c.findAll(s, names)
	if err != nil {
		return err
	}
	return each(s, "Removing", found, c.name, func(thing T) (T, error) {
		return thing, c.delete(s.api, s.ctx, c.id(thing))
	}, func(thing T) { s.say("Removed %s.", c.name(thing)) })
}
