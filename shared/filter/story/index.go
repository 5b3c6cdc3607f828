package story

import (
	"cmp"
	"math"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

// MaxSketches bounds an index, and so the work for one alert. It is two days of 5,000 alerts.
const MaxSketches = 10_000

// Index has a team's latest sketches, in the order in which they were added. The zero Index is empty and ready.
// It is not for concurrent use.
type Index struct {
	entries []*entry
	byAlert map[string]*entry
	// byWord has the positions of the entries whose titles have a word, oldest first.
	byWord map[uint32][]int
	added  int
	// shared has, in the order of entries, the words that each shares with the title last compared. sharing has the
	// places of those that share any. Both are reused, since every alert touches hundreds of entries.
	shared  []sharedWords
	sharing []int

	// centre is what the entries' meanings have in common. In a team that follows one narrow subject, that is the
	// subject, and only what remains tells one event from another.
	centre        [meaning.Dimensions]float64
	centreSquared float64
	// centredAt is what added was when the centre was last worked out.
	centredAt int
}

type entry struct {
	domain.Sketch
	position int
	arrived  time.Time
	// point is nil without a meaning. alongCentre is its dot product with the centre, and length its distance from it.
	point       *point
	alongCentre float64
	length      float64
}

// Has reports whether an alert is in the index.
func (x *Index) Has(alert string) bool { return x.byAlert[alert] != nil }

// Add enters a sketch, unless its alert has one, and forgets those that are too old or too many.
func (x *Index) Add(sketch domain.Sketch) {
	if x.Has(sketch.Alert) {
		return
	}
	if x.byAlert == nil {
		x.byAlert = map[string]*entry{}
		x.byWord = map[uint32][]int{}
	}
	e := x.newEntry(sketch)
	x.added++
	x.entries = append(x.entries, e)
	x.byAlert[e.Alert] = e
	for _, word := range e.Words {
		x.byWord[word] = append(x.byWord[word], e.position)
	}
	for len(x.entries) > MaxSketches || e.arrived.Sub(x.entries[0].arrived) > Window {
		x.forgetOldest()
	}
}

func (x *Index) newEntry(sketch domain.Sketch) *entry {
	e := &entry{Sketch: sketch, position: x.added, arrived: domain.Arrival(sketch.Alert), point: pointOf(sketch)}
	x.measure(e)
	return e
}

func (x *Index) forgetOldest() {
	oldest := x.entries[0]
	x.entries = x.entries[1:]
	delete(x.byAlert, oldest.Alert)
	for _, word := range oldest.Words {
		x.byWord[word] = x.byWord[word][1:]
		if len(x.byWord[word]) == 0 {
			delete(x.byWord, word)
		}
	}
}

// unseenMeanings is how many entries without any subject the centre is averaged with. Otherwise a team's first two
// alerts would have nothing left in common.
const unseenMeanings = 10

// recentre works out the centre again once an eighth of the entries are new. So its cost per entry is constant.
func (x *Index) recentre() {
	if 8*(x.added-x.centredAt) <= len(x.entries) {
		return
	}
	x.centredAt = x.added
	var sum [meaning.Dimensions]float64
	count := 0
	for _, e := range x.entries {
		if e.point == nil {
			continue
		}
		count++
		for i := range sum {
			sum[i] += e.point.at(i)
		}
	}
	x.centreSquared = 0
	for i := range sum {
		x.centre[i] = sum[i] / float64(count+unseenMeanings)
		x.centreSquared += x.centre[i] * x.centre[i]
	}
	for _, e := range x.entries {
		x.measure(e)
	}
}

// measure places an entry relative to the centre.
func (x *Index) measure(e *entry) {
	if e.point == nil {
		return
	}
	e.alongCentre = 0
	for i, value := range &x.centre {
		e.alongCentre += value * e.point.at(i)
	}
	e.length = math.Sqrt(e.point.dot(e.point) - 2*e.alongCentre + x.centreSquared)
}

// Match is an alert of another source that is like the one asked about.
type Match struct {
	Alert string
	// Owner and Entered are its sketch's.
	Owner   string
	Entered time.Time
	// Close is set if the two are alike enough to be one story. The others only resemble it.
	Close bool
	// likeness is a multiple of what it takes to be close.
	likeness float64
}

// maxMatches is more than the outlets that tell of even a big event.
const maxMatches = 100

// Earlier returns the matches of a sketch among those that were added before it, the likest first. It leaves out
// the private feeds of all but some users.
func (x *Index) Earlier(sketch domain.Sketch, users []string) []Match {
	if own := x.byAlert[sketch.Alert]; own != nil {
		return x.matches(sketch, users, own.position)
	}
	return x.All(sketch, users)
}

// All is Earlier, but also looks at the sketches that were added later.
func (x *Index) All(sketch domain.Sketch, users []string) []Match {
	return x.matches(sketch, users, x.added)
}

func (x *Index) matches(sketch domain.Sketch, users []string, before int) []Match {
	if len(sketch.Meaning) > 0 {
		x.recentre()
	}
	asked := x.newEntry(sketch)
	var matches []Match
	for other, likeness := range x.alike(asked) {
		visible := other.Owner == "" || slices.Contains(users, other.Owner)
		if other.position < before && other.Source != asked.Source && visible {
			matches = append(matches, Match{
				Alert:    other.Alert,
				Owner:    other.Owner,
				Entered:  time.Unix(other.Entered, 0),
				Close:    likeness >= 1,
				likeness: likeness,
			})
		}
	}
	slices.SortFunc(matches, func(a, b Match) int {
		return cmp.Or(cmp.Compare(b.likeness, a.likeness), cmp.Compare(a.Alert, b.Alert))
	})
	return matches[:min(len(matches), maxMatches)]
}
