package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// collection is a kind of thing that the API lists, and that a person may name.
type collection[T any] struct {
	noun, path string
	// command lists them.
	command string
	// keys returns a thing's id, its name, and whatever else it answers to.
	keys func(T) []string
}

func (c collection[T]) name(thing T) string { return c.keys(thing)[1] }

func (c collection[T]) pathOf(thing T) string { return c.path + "/" + url.PathEscape(c.keys(thing)[0]) }

// all lists the things by name, except rules, whose order matters.
func (c collection[T]) all(s *session) ([]T, error) {
	all, err := client.List[T](s.ctx, s.Client, c.path+inTeam(s.team), 0)
	if _, ordered := any(all).([]wire.Rule); !ordered {
		slices.SortStableFunc(all, func(a, b T) int { return strings.Compare(strings.ToLower(c.name(a)), strings.ToLower(c.name(b))) })
	}
	return all, err
}

func (c collection[T]) table(s *session, empty, header string, row func(T) []any) error {
	all, err := c.all(s)
	if err != nil {
		return err
	}
	return showTable(s, all, empty, header, row)
}

// find returns the thing that has an id or a name, and its path.
func (c collection[T]) find(s *session, named string) (thing T, path string, err error) {
	found, err := c.several(s, []string{named}, nil)
	if err != nil {
		return thing, "", err
	}
	return found[0], c.pathOf(found[0]), nil
}

// several finds every named thing or fails. Given no names, it returns those that byDefault accepts.
func (c collection[T]) several(s *session, names []string, byDefault func(T) bool) ([]T, error) {
	all, err := c.all(s)
	if err != nil || len(names) == 0 {
		return slices.DeleteFunc(all, func(thing T) bool { return !byDefault(thing) }), err
	}
	found := make([]T, len(names))
	for i := 0; i < len(names) && err == nil; i++ {
		found[i], err = c.among(all, strings.TrimSpace(names[i]))
	}
	return found, err
}

// among never settles for a part of a name, since what it finds may be deleted.
func (c collection[T]) among(all []T, named string) (thing T, err error) {
	var ids, similar []string
	for _, candidate := range all {
		keys := c.keys(candidate)
		switch {
		case keys[0] == named:
			return candidate, nil
		case named == "":
		case slices.ContainsFunc(keys[1:], func(key string) bool { return strings.EqualFold(key, named) }):
			thing, ids = candidate, append(ids, keys[0])
		case len(similar) < 3 && len(named) > 2 && strings.Contains(strings.ToLower(keys[1]), strings.ToLower(named)):
			similar = append(similar, fmt.Sprintf("%q", keys[1]))
		}
	}
	switch {
	case len(ids) > 1:
		err = domain.ErrInvalid.Errorf("more than one %s is called %q; use an id: %s", c.noun, named, strings.Join(ids, ", "))
	case len(ids) == 0 && len(similar) > 0:
		err = domain.ErrNotFound.Errorf("there is no %s %q; did you mean %s?", c.noun, named, strings.Join(similar, " or "))
	case len(ids) == 0:
		err = domain.ErrNotFound.Errorf(`there is no %s %q; "feedme %s" lists them`, c.noun, named, c.command)
	}
	return thing, err
}

// names returns a function that turns ids into names.
func (c collection[T]) names(s *session) (func(ids []string) string, error) {
	all, err := c.all(s)
	byID := map[string]string{}
	for _, thing := range all {
		byID[c.keys(thing)[0]] = c.name(thing)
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

// change patches the named thing.
func (c collection[T]) change(s *session, named string, change any) (thing T, err error) {
	if reflect.ValueOf(change).IsZero() {
		return thing, errNoChange
	}
	_, path, err := c.find(s, named)
	if err != nil {
		return thing, err
	}
	return call[T](s, http.MethodPatch, path+inTeam(s.team), change)
}

func (c collection[T]) rename(s *session, named, name string) error {
	thing, err := c.change(s, named, wire.Named{Name: name})
	if err != nil {
		return err
	}
	return report(s, thing, func(T) { s.say("Renamed it to %s.", c.name(thing)) })
}

// remove deletes nothing unless it finds everything that is named.
func (c collection[T]) remove(s *session, names ...string) error {
	found, err := c.several(s, names, nil)
	if err != nil {
		return err
	}
	return each(s, "Removing", found, c.name, func(thing T) (T, error) {
		_, err := call[client.None](s, http.MethodDelete, c.pathOf(thing)+inTeam(s.team), nil)
		return thing, err
	}, func(thing T) { s.say("Removed %s.", c.name(thing)) })
}

// act posts to a path under the named thing's, which answers with the thing.
func act[T any](s *session, c collection[T], named, action string, forPeople func(T)) error {
	_, path, err := c.find(s, named)
	if err != nil {
		return err
	}
	return perform(s, http.MethodPost, path+action, nil, forPeople)
}
