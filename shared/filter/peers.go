package filter

import (
	"cmp"
	"slices"
	"strings"

	"feedme/shared/filter/feature"
)

// maxPeers bounds the teammates heard on one alert, and so the counters that a rating changes.
const maxPeers = 48

// peer is a teammate who has rated the alert.
type peer struct {
	id       string
	surprise float64
}

// peers lists who else has rated this very alert.
func (s *Sheet) peers(user string) []peer {
	var peers []peer
	for counter, n := range s.tallies[s.selfTally()] {
		if id, ok := strings.CutSuffix(counter, surpriseCounter); ok && id != user && n != 0 {
			peers = append(peers, peer{id, float64(n) / unit})
		}
	}
	slices.SortFunc(peers, func(a, b peer) int { return cmp.Compare(a.id, b.id) })
	return peers[:min(len(peers), maxPeers)]
}

func (it *Item) selfTally() string {
	for _, f := range it.set.Features {
		if f.Kind == feature.Self {
			return f.Name
		}
	}
	return ""
}

// hearPeers averages the teammates' surprises, each weighted by how well their surprises have
// gone with the user's.
func (s *Sheet) hearPeers(user string) float64 {
	peers := s.peers(user)
	if len(peers) == 0 {
		return absent
	}
	sum := 0.0
	for _, p := range peers {
		agreement := ownerOf(p.id).sums(s.tallies[userTally(user)])
		sum += p.surprise * (agreement.Pull + 0.3) / (agreement.Precision + 3)
	}
	return 10 * sum / (float64(len(peers)) + 3)
}
