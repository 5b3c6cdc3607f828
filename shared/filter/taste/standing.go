package taste

import (
	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

// A linear score is slow to make room for a second interest, or for a new one among old dislikes: it takes several
// likes, and while the subject is held they do not come. So one like is enough to have its neighbours delivered.

const (
	// shelterCosine is how near a like must be. Headlines from one section of a newspaper are about so near.
	shelterCosine = 0.2
	// A like that the filter had taken for noise is the only sign of a new interest. It counts as missReach times as
	// near, until the user has given missLasts more ratings.
	missReach = 3
	missLasts = 50
)

// Standing is what the user's ratings say about holding a document, whatever its score.
type Standing struct {
	// Sheltered is set if the document is near an alert that the user has lately liked, and nearer than to any that
	// they have lately disliked. It is then not to be held.
	Sheltered bool
	// Familiarity runs from 0, for a document unlike anything that the user has rated, to 1 for a usual one.
	Familiarity float64
}

// StandingOf compares a document with a model's exemplars.
func StandingOf(t *domain.Taste, d *Document) Standing {
	centred := d.centredVector(t)
	if centred == nil {
		return Standing{Familiarity: familiarity(t, d, 0)}
	}
	disliked := dislikedNearness(t, centred, nil)
	return Standing{
		Sheltered:   likedNearness(t, centred) > max(disliked, shelterCosine),
		Familiarity: familiarity(t, d, disliked),
	}
}

// likedNearness is the cosine of a centred vector with the nearest liked alert, among which a miss counts for more.
func likedNearness(t *domain.Taste, centred meaning.Vector) float64 {
	nearness := 0.0
	for _, e := range t.Exemplars {
		switch {
		case e.LatelyMissed:
			nearness = max(nearness, missReach*meaning.Cosine(centred, e.Vector))
		case isLike(e.Origin):
			nearness = max(nearness, meaning.Cosine(centred, e.Vector))
		}
	}
	return nearness
}
