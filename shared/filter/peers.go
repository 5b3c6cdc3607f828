package filter

import "feedme/shared/filter/tally"

// maxPeers bounds the teammates heard on one alert, and so the counters that a rating changes.
const maxPeers = 48

// peer is a teammate who has rated the alert.
type peer struct {
	id string
	// residual is how far their thumb fell from what was expected of them.
	residual float64
}

// peers lists who else has rated this very alert.
func (s *Scorer) peers(user string) []peer {
	var peers []peer
	for _, member := range s.team.Features.Named(s.item.selfTally()).Members {
		if member.Residual != 0 && member.User != user {
			peers = append(peers, peer{id: member.User, residual: member.Residual})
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

// peerEvidence averages the teammates' residuals, each weighted by how well their residuals have gone with the
// user's. A teammate of the presumed agreement has a weight of 1.
func (s *Scorer) peerEvidence(user string, peers []peer) float64 {
	if len(peers) == 0 {
		return absent
	}
	sum := 0.0
	for _, p := range peers {
		sum += p.residual * s.agreement(user, p.id) / presumedAgreement
	}
	return sum / float64(len(peers)+imaginedPeers)
}

// agreement is the slope of one member's residuals on another's, over the alerts that both have rated. Each of those
// is counted in the tally of whoever rated it later.
func (s *Scorer) agreement(a, b string) float64 {
	aLater := tally.Member(b).Sums(s.team.Tallies[tally.OfUser(a)])
	bLater := tally.Member(a).Sums(s.team.Tallies[tally.OfUser(b)])
	products := aLater.Pull + bLater.Pull + presumedAgreement*agreementWeight
	squares := aLater.Precision + bLater.Precision + agreementWeight
	return products / squares
}

// peerLikelihood turns positive evidence of peers into a probability of a like, for an alert with nothing else in its
// favour. It undoes the two scalings of peerEvidence: by presumedAgreement, and by the imagined peers, who halve the
// evidence of three real ones.
func peerLikelihood(evidence float64) float64 { return 2 * presumedAgreement * evidence }

// PeerTallyNames lists the tallies of the teammates who have rated the item, which deciding needs too. First read the
// tallies that TallyNames lists, and pass them as features.
func (it *Item) PeerTallyNames(features tally.Features) []string {
	var names []string
	for _, member := range features.Named(it.selfTally()).Members {
		if member.Residual != 0 && len(names) <= maxPeers { // one may be the reader
			names = append(names, tally.OfUser(member.User))
		}
	}
	return names
}
