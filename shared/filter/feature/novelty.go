package feature

import (
	"math"

	"feedme/shared/domain"
)

// Signature sketches the words by MinHash: two signatures agree in about the share of places that their alerts
// share words. It is zero for an alert without words.
func (s *Set) Signature() domain.Signature {
	var signature domain.Signature
	var least [len(signature)]uint64
	for i := range least {
		least[i] = math.MaxUint64
	}
	for _, f := range s.Features {
		if f.Kind != Word {
			continue
		}
		h := hash(f.Name)
		for i := range least {
			h = mix(h)
			if h < least[i] {
				least[i] = h
				signature[i] = byte(h)
			}
		}
	}
	return signature
}

// Novelty is the share of a signature that the most similar of the recent alerts does not have.
func Novelty(signature domain.Signature, recent domain.Recent) float64 {
	most := 0
	for _, other := range recent.Alerts {
		same := 0
		for i := range signature {
			if signature[i] == other.Signature[i] {
				same++
			}
		}
		most = max(most, same)
	}
	return 1 - float64(most)/float64(len(signature))
}
