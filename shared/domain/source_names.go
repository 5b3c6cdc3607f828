package domain

import (
	"slices"
	"strings"
)

// maxFormerNames bounds Source.FormerNames, since a publisher may redirect a feed any number of times.
const maxFormerNames = 10

// name is what a configuration file calls a source by: a feed's address, or an inbox's title.
func (s Source) name() string {
	if s.Kind == Inbox {
		return s.Title
	}
	return s.URL
}

// hashOfName returns what FormerNames stores for a name. It is a hash, since an old address may hold a key.
func (s Source) hashOfName(name string) string {
	if s.Kind == Inbox {
		name = strings.ToLower(name)
	}
	return HashID(12, s.Team, name)
}

// RememberFormer notes the address or title that the source had before a change, if that has changed.
func (s *Source) RememberFormer(before Source) {
	if before.name() == s.name() {
		return
	}
	names := append(slices.Clone(before.FormerNames), s.hashOfName(before.name()))
	s.FormerNames = names[max(len(names)-maxFormerNames, 0):]
}

// WasCalled reports whether a feed once had an address, or an inbox a title.
func (s Source) WasCalled(name string) bool {
	firstAddress := s.Kind == Feed && s.ID == Source{Team: s.Team, Owner: s.Owner, URL: name}.AddressID()
	return firstAddress || slices.Contains(s.FormerNames, s.hashOfName(name))
}
