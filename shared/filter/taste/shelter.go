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

// Sheltered reports whether a document is near an alert that the user has lately liked, and nearer than to any that they
// have lately disliked. Such a document is not to be held, whatever its score.
func Sheltered(t *domain.Taste, d *Document) bool {
	centred := d.centredVector(t)
	liked, disliked := 0.0, 0.0
	for _, e := range t.Exemplars {
		switch {
		case e.LatelyMissed:
			liked = max(liked, missReach*meaning.Cosine(centred, e.Vector))
		case e.Origin == domain.Liked || e.Origin == domain.Opened:
			liked = max(liked, meaning.Cosine(centred, e.Vector))
		case e.Origin == domain.Disliked:
			disliked = max(disliked, meaning.Cosine(centred, e.Vector))
		}
	}
	return liked > max(disliked, shelterCosine)
}
