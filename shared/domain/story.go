package domain

import "cmp"

// Sketch is what is kept of a feed's entry for two days, so that other tellings of its event can be recognised.
type Sketch struct {
	_      struct{} `cbor:",toarray"`
	Alert  string
	Source string
	// Owner is the user whose private feed it comes from, if any.
	Owner string
	// Entered is when it was stored, in Unix seconds. Its decisions follow a moment later.
	Entered int64
	// Words are hashes of the title's words, and Meaning is a coarse copy of the sentence vector, if there was one.
	Words      []uint32
	Meaning    []byte
	HasSummary bool
}

// FirstTelling returns the alert that began a kept alert's story, which may be the alert itself. It is empty for
// an alert that was not kept.
func (d Decision) FirstTelling() string {
	if d.Verdict != Deliver {
		return ""
	}
	return cmp.Or(d.Story, d.Alert)
}

// Place is one entry of a roll-up or digest: an alert, or a story.
type Place struct {
	// Lead is the id of the alert that heads the entry, and Tellings are the later ones of its story.
	Lead string
	// SentBefore is set if the Lead went in an earlier message. It is then shown only as a heading for the Tellings.
	SentBefore bool
	Tellings   []string
}

// Alerts lists what the place shows, in order.
func (p Place) Alerts() []string { return append([]string{p.Lead}, p.Tellings...) }

// Places returns the bundle's kept alerts in the order shown, with each story in one place.
func (b Bundle) Places() []Place {
	leadOf := map[string]string{}
	for lead, tellings := range b.Tellings {
		for _, telling := range tellings {
			leadOf[telling] = lead
		}
	}
	var places []Place
	for _, alert := range b.Alerts {
		lead := cmp.Or(leadOf[alert], alert)
		if len(places) == 0 || places[len(places)-1].Lead != lead {
			places = append(places, Place{Lead: lead, SentBefore: lead != alert, Tellings: b.Tellings[lead]})
		}
	}
	return places
}
