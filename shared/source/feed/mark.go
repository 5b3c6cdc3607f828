package feed

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/webaddr"
)

// field is a set of the fields of a mark. The bits are stored, in Mark.Shared.
type field uint8

const (
	guid field = 1 << iota
	link
	heading
	body
	date

	content  = link | heading | body | date
	anyField = guid | content
)

var eachField = []field{guid, link, heading, body, date}

// values are the values of some of a mark's fields, the others being zero.
type values [5]uint64

func project(m domain.Mark, wanted field) values {
	v := values{m.GUID, m.Link, uint64(m.Title), uint64(m.Text), uint64(m.Date)}
	for i := range v {
		if wanted&(1<<i) == 0 {
			v[i] = 0
		}
	}
	return v
}

// own returns the fields that a mark has and shares with no other entry.
func own(m domain.Mark) field {
	present, _ := overlap(m, m)
	return present &^ field(m.Shared)
}

// overlap returns the fields that both marks have, parted into the equal and the unequal ones.
func overlap(a, b domain.Mark) (kept, changed field) {
	x, y := project(a, anyField), project(b, anyField)
	for i := range x {
		switch {
		case x[i] == 0 || y[i] == 0:
		case x[i] == y[i]:
			kept |= 1 << i
		default:
			changed |= 1 << i
		}
	}
	return kept, changed
}

func (f field) has(all field) bool { return f&all == all }

// fingerprint makes an entry's mark.
func fingerprint(e Entry) domain.Mark {
	id := canonical(e.GUID)
	stem, _, _ := strings.Cut(id, "#")
	address := canonical(e.URL)
	page, _, _ := strings.Cut(address, "?")
	words := wording{title: e.Title, summary: e.Summary}
	if e.undamaged != nil {
		words = *e.undamaged
	}
	m := domain.Mark{
		GUID:  hash(id),
		Stem:  uint32(hash(stem)),
		Link:  hash(address),
		Page:  uint32(hash(page)),
		Title: uint32(hash(words.title)),
		Text:  uint32(hash(words.summary)),
	}
	if !e.Published.IsZero() {
		m.Date = uint32(e.Published.Unix())
	}
	if address != "" && !strings.ContainsAny(address, "/?#") {
		m.Shared = uint8(link) // a home page is no entry's own
	}
	return m
}

func hash(s string) uint64 {
	if s == "" {
		return 0
	}
	sum := sha256.Sum256([]byte(s))
	return binary.BigEndian.Uint64(sum[:])
}

// canonical removes from an address what changes while the page stays the same: the scheme, "www.",
// a last slash, a session id, tracking parameters and the order of the others.
func canonical(address string) string {
	if !isWebLink(address) {
		return address
	}
	_, address, _ = strings.Cut(address, "://")
	address, fragment, _ := strings.Cut(address, "#")
	address, query, _ := strings.Cut(address, "?")
	address, _, _ = strings.Cut(address, ";jsessionid=")
	host, path, _ := strings.Cut(address, "/")
	address = strings.TrimSuffix(strings.TrimPrefix(strings.ToLower(host), "www.")+"/"+path, "/")
	if kept := slices.DeleteFunc(strings.Split(query, "&"), webaddr.MarksIgnore); len(kept) > 0 {
		slices.Sort(kept)
		address += "?" + strings.Join(kept, "&")
	}
	if fragment != "" && (!strings.Contains(fragment, "=") || !webaddr.MarksIgnore(fragment)) {
		address += "#" + fragment
	}
	return address
}

// Keys returns the two keys under which to keep a mark that has left the window. The first finds an
// entry that returns edited, and the second one that returns under another GUID.
func Keys(m domain.Mark) []string {
	identity := content
	if distinct := own(m); distinct.has(guid) {
		identity = guid
	} else if distinct.has(link) {
		identity = link
	}
	return []string{key(m, identity), key(m, link|heading)}
}

func key(m domain.Mark, of field) string {
	// The spelling, such as "1 [7 0 0 0 0]", is part of the stored format.
	spelled := append(strconv.AppendUint(make([]byte, 0, 128), uint64(of), 10), " ["...)
	for _, value := range project(m, of) {
		spelled = append(strconv.AppendUint(spelled, value, 10), ' ')
	}
	spelled[len(spelled)-1] = ']'
	return domain.HashID(13, string(spelled))
}
