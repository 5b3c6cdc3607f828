// Package checkin is the statistics of check-ins: which held alerts to ask about, how often to ask, and what the
// answers show of all that was held. It does no I/O.
package checkin

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"feedme/shared/domain"
)

// Size is how many alerts a check-in draws.
const Size = 5

// The shares of a draw's chances. An even draw measures best, and it alone finds an interest that the filter has no
// inkling of. The scores find the likely misses, and the share by source keeps a busy feed from drowning a quiet one.
const (
	evenShare   = 0.5
	scoreShare  = 0.25
	sourceShare = 0.25
)

// Held is an alert that the model held.
type Held struct {
	Alert, Source string
	Score         float32
	// Rated is set if the user has given it a thumb already.
	Rated bool
}

// Draw picks size of a user's unrated held alerts, or all if they are no more, with the best score first. It adds
// the rated ones that would have won a place.
//
// It is priority sampling: an alert's priority is its weight over a random number, and the highest win. The first
// priority that lost then gives each winner's chance. The number depends only on the user and the alert. So a retry
// picks the same alerts, and so does another destination that has the same ones to pick from.
func Draw(user string, held []Held, size int) []domain.Draw {
	type candidate struct {
		Held
		weight, priority float64
	}
	candidates := make([]candidate, len(held))
	for i, weight := range weights(held) {
		candidates[i] = candidate{Held: held[i], weight: weight, priority: weight / random(user, held[i].Alert)}
	}
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.priority, a.priority) })

	var firstLost float64
	unrated := 0
	for i, c := range candidates {
		if !c.Rated {
			unrated++
		}
		if unrated > size {
			firstLost = c.priority
			candidates = candidates[:i]
			break
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.Score, a.Score) })
	var draws []domain.Draw
	for _, c := range candidates {
		chance := c.weight / max(c.weight, firstLost)
		draws = append(draws, domain.Draw{Alert: c.Alert, Chance: float32(chance), Rated: c.Rated})
	}
	return draws
}

// weights returns each alert's share of the chances.
func weights(held []Held) []float64 {
	var scores float64
	fromSource := map[string]int{}
	for _, alert := range held {
		scores += float64(alert.Score)
		fromSource[alert.Source]++
	}
	weights := make([]float64, len(held))
	for i, alert := range held {
		weights[i] = evenShare/float64(len(held)) + sourceShare/float64(len(fromSource)*fromSource[alert.Source])
		if scores > 0 {
			weights[i] += scoreShare * float64(alert.Score) / scores
		}
	}
	return weights
}

// random returns a number above 0 and up to 1 that looks random and depends only on its arguments.
func random(user, alert string) float64 {
	sum := sha256.Sum256([]byte("check-in\x00" + user + "\x00" + alert))
	return (float64(binary.BigEndian.Uint32(sum[:])) + 1) / (1 << 32)
}
