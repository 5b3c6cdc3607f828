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

	// An exemplar that is less near than this would puzzle the reader of a reason.
	minCosine       = 0.35
	minKeywordShare = 0.25
)

// exemplars keeps the first judged entries of each origin that may be named.
func (k *kernel) exemplars() []domain.Exemplar {
	var exemplars []domain.Exemplar
	kept := map[domain.Origin]int{}
	for _, entry := range k.entries {
		if entry.Origin == domain.Unjudged || entry.Title == "" || kept[entry.Origin] == maxExemplars {
			continue
		}
		kept[entry.Origin]++
		exemplars = append(exemplars, domain.Exemplar{
			Title:    feature.Clip(entry.Title, maxTitleBytes),
			Origin:   entry.Origin,
			Vector:   entry.Document.Vector,
			Keywords: k.keywords(entry.Document),
		})
	}
	return exemplars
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

// Nearest returns the exemplar that is most like a document, among those that the user liked or among those that
// they disliked. It reports false if none is near.
func Nearest(t *domain.Taste, d *Document, liked bool) (domain.Exemplar, bool) {
	var nearest domain.Exemplar
	best := 0.0
	for i := range t.Exemplars {
		exemplar := &t.Exemplars[i]
		if (exemplar.Origin != domain.Disliked) != liked {
			continue
		}
		closeness := closenessTo(exemplar, d)
		if closeness > best {
			nearest = *exemplar
			best = closeness
		}
	}
	return nearest, best >= 1
}

// closenessTo is 1 where an exemplar is just near enough to be named.
func closenessTo(exemplar *domain.Exemplar, d *Document) float64 {
	if exemplar.Vector != nil && d.Vector != nil {
		return meaning.Cosine(exemplar.Vector, d.Vector) / minCosine
	}
	shared := 0.0
	for _, key := range exemplar.Keywords {
		if d.set.Vocabulary.Has(key) {
			shared++
		}
	}
	return shared / float64(max(1, len(exemplar.Keywords))) / minKeywordShare
}
