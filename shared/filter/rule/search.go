package rule

import (
	"errors"
	"strings"

	"feedme/shared/domain"
)

// searcher is the functions has and is, for one alert.
type searcher struct {
	work *meter
	// folded remembers texts as they are compared, since many rules search the same summary.
	folded map[string]string
}

var errNoList = errors.New("the list does not exist")

// has reports whether value, or a member of it, holds as whole words a phrase, or any phrase of a list.
func (s *searcher) has(value, wanted any) (bool, error) {
	return s.anyText(value, func(text string) (bool, error) {
		list, named := wanted.(*List)
		switch {
		case !named:
			return s.anyText(wanted, func(phrase string) (bool, error) { return s.holdsWords(text, phrase) })
		case list == nil:
			return false, errNoList
		default:
			return list.foundIn(text, s.work)
		}
	})
}

// is reports whether value, or a member of it, is a name and no more, or any name of a list.
func (s *searcher) is(value, wanted any) (bool, error) {
	return s.anyText(value, func(text string) (bool, error) {
		list, named := wanted.(*List)
		switch {
		case !named:
			return s.anyText(wanted, func(name string) (bool, error) { return text == name, nil })
		case list == nil:
			return false, errNoList
		default:
			return list.contains(text), nil
		}
	})
}

// anyText reports whether test holds for value, or for a member of it, once that is folded.
func (s *searcher) anyText(value any, test func(folded string) (bool, error)) (bool, error) {
	for _, text := range members(value) {
		folded, err := s.fold(text)
		if err != nil {
			return false, err
		}
		if found, err := test(folded); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (s *searcher) fold(text string) (string, error) {
	// Finding a text among those already folded is a hash, at about sixteen bytes to the unit.
	if err := s.work.charge(costPerStep + len(text)/16); err != nil {
		return "", err
	}
	if folded, ok := s.folded[text]; ok {
		return folded, nil
	}
	if err := s.work.charge(costPerByteFolded * len(text)); err != nil {
		return "", err
	}
	if s.folded == nil {
		s.folded = map[string]string{}
	}
	s.folded[text] = fold(text)
	return s.folded[text], nil
}

// holdsWords reports whether a text has a phrase as whole words. Both are folded.
func (s *searcher) holdsWords(text, phrase string) (bool, error) {
	if phrase == "" {
		return false, nil
	}
	// The library's search reads many bytes at a time.
	if err := s.work.charge(len(text) / 4); err != nil {
		return false, err
	}
	from := 0
	for {
		offset := strings.Index(text[from:], phrase)
		if offset < 0 {
			return false, nil
		}
		start := from + offset
		if boundary(text, start) && boundary(text, start+len(phrase)) {
			return true, nil
		}
		if err := s.work.charge(costPerMatch + len(phrase)); err != nil {
			return false, err
		}
		from = start + 1
	}
}

// members returns a list's members, or any other value as one text.
func members(value any) []string {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []string:
		return value
	case []any:
		var all []string
		for _, member := range value {
			all = append(all, members(member)...)
		}
		return all
	case int:
		return domain.Number(float64(value)).Strings()
	case float64:
		return domain.Number(value).Strings()
	case bool:
		return domain.Flag(value).Strings()
	}
	return nil
}
