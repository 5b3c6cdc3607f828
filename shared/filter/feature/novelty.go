package feature

import (
	"math"

	"feedme/shared/domain"
)

// Signature sketches the words by MinHash: two signatures agree in about the share of places that
// their alerts share words. It is zero for an alert without words.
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
			if h = mix(h); h < least[i] {
				least[i], signature[i] = h, byte(h)
			}
		}
	}
	return signature
}

// Novelty is the share of a signature that the most similar of the recent ones does not have.
func Novelty(signature domain.Signature, recent []domain.Signature) float64 {
	most := 0
	for _, other := range recent {
		same := 0
		for i := range signature {
			if signature[i] == other[i] {
				same++
			}
		}
		most = max(most, same)
	}
	return 1 - float64(most)/float64(len(signature))
}

// hash is FNV-1a, which unlike maphash is the same in every process.
func hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// mix is a step of SplitMix64.
func mix(h uint64) uint64 {
	h += 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
