package filter

import "feedme/shared/filter/tally"

// maxPeers bounds the teammates heard on one alert, and so the counters that a rating changes.
const maxPeers = 48

// peer is a teammate who has rated the alert.
type peer struct {
	id string
	// surprise is how far their thumb fell from what was expected of them.
	surprise float64
}

// peers lists who else has rated this very alert.
func (s *Scorer) peers(user string) []peer {
	var peers []peer
	for _, member := range s.team.Features.Named(s.item.selfTally()).Members {
		if member.Surprise != 0 && member.User != user {
			peers = append(peers, peer{id: member.User, surprise: member.Surprise})
		}
	}
	return peers[:min(len(peers), maxPeers)]
}

const (
	// A teammate is presumed to agree a little with the user, and that presumption is worth a dozen ratings.
	presumedAgreement = 0.1
	agreementWeight   = 3
	// imaginedPeers, who are not surprised, keep a lone teammate from counting as a consensus.
	imaginedPeers = 3
)

// peerEvidence averages the teammates' surprises, each weighted by how well their surprises have gone with the
// user's. A teammate of the presumed agreement has a weight of 1.
func (s *Scorer) peerEvidence(user string) float64 {
	peers := s.peers(user)
	if len(peers) == 0 {
		return absent
	}
	userTally := s.team.Tallies[tally.OfUser(user)]
	sum := 0.0
	for _, p := range peers {
		sums := tally.Member(p.id).Sums(userTally)
		agreement := (sums.Pull + presumedAgreement*agreementWeight) / (sums.Precision + agreementWeight)
		sum += p.surprise * agreement / presumedAgreement
	}
	return sum / float64(len(peers)+imaginedPeers)
}
