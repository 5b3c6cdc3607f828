package taste

import (
	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/meaning"
)

const (
	// maxExemplars, of each origin, bounds the model's size and the time that a reason takes.
	maxExemplars  = 50
	maxTitleBytes = 80
	maxKeywords   = 12

	// alikeCosine is that of two centred sentence vectors from which a person would call the texts alike. Around 0.3,
	// two headlines are only from the same section of a newspaper.
	alikeCosine = 0.45
	// alikeKeywords is the share of an exemplar's keywords that does the same where a sentence vector is missing.
	alikeKeywords = 0.4
)

// exemplars keeps the first judged entries of each origin. It also says which exemplar each of those entries became.
func (k *kernel) exemplars(t *domain.Taste) (exemplars []domain.Exemplar, exemplarOf map[int]int) {
	exemplarOf = map[int]int{}
	kept := map[domain.Origin]int{}
	for i, entry := range k.entries {
		if !entry.judged() || kept[entry.Origin] == maxExemplars {
			continue
		}
		kept[entry.Origin]++
		exemplarOf[i] = len(exemplars)
		exemplar := domain.Exemplar{Origin: entry.Origin, Vector: entry.Document.centredVector(t)}
		exemplar.LatelyMissed = entry.Missed && i < missLasts
		if !entry.Private {
			exemplar.Title = feature.Clip(entry.Title, maxTitleBytes)
			exemplar.Keywords = k.keywords(entry.Document)
		}
		exemplars = append(exemplars, exemplar)
	}
	return exemplars, exemplarOf
}

// keywords picks a document's most frequent and rare words.
func (k *kernel) keywords(d *Document) []uint32 {
	value := func(i int) float64 { return d.words[i].value * k.rarity[d.words[i].key] }
	var keys []uint32
	for _, i := range mostImportant(len(d.words), maxKeywords, value) {
		keys = append(keys, d.words[i].key)
	}
	return keys
}

// Alike returns the exemplar that is most like a document, among those that the user liked or among those that they
// disliked, and that a reason may name. It returns nil unless a person would agree that the two are alike.
func Alike(t *domain.Taste, d *Document, liked bool) *domain.Exemplar {
	eligible := func(e *domain.Exemplar) bool { return e.Title != "" && (e.Origin != domain.Disliked) == liked }
	nearest, needed := nearestInMeaning, alikeCosine
	if d.Vector == nil || !hasMeaning(t) {
		nearest, needed = nearestInWords, alikeKeywords
	}
	if exemplar, nearness := nearest(t, d, eligible); nearness >= needed {
		return exemplar
	}
	return nil
}

// nearestInMeaning returns the eligible exemplar that has the largest cosine with a document, if any is positive.
func nearestInMeaning(t *domain.Taste, d *Document, eligible func(*domain.Exemplar) bool) (*domain.Exemplar, float64) {
	return nearestTo(t, d.centredVector(t), eligible)
}

// nearestTo is nearestInMeaning for a vector that is centred already.
func nearestTo(t *domain.Taste, centred meaning.Vector, eligible func(*domain.Exemplar) bool) (*domain.Exemplar, float64) {
	return nearestBy(t, eligible, func(e *domain.Exemplar) float64 { return meaning.Cosine(centred, e.Vector) })
}

// nearestInWords returns the eligible exemplar of whose keywords a document has the largest share, if it has any.
func nearestInWords(t *domain.Taste, d *Document, eligible func(*domain.Exemplar) bool) (*domain.Exemplar, float64) {
	return nearestBy(t, eligible, func(e *domain.Exemplar) float64 {
		shared := 0
		for _, key := range e.Keywords {
			if d.set.Vocabulary.Has(key) {
				shared++
			}
		}
		return float64(shared) / float64(max(1, len(e.Keywords)))
	})
}

func nearestBy(
	t *domain.Taste, eligible func(*domain.Exemplar) bool, nearness func(*domain.Exemplar) float64,
) (nearest *domain.Exemplar, best float64) {
	for i := range t.Exemplars {
		exemplar := &t.Exemplars[i]
		if !eligible(exemplar) {
			continue
		}
		if n := nearness(exemplar); n > best {
			nearest, best = exemplar, n
		}
	}
	return nearest, best
}
