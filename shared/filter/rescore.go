package filter

import (
	"cmp"
	"maps"
	"slices"

	"feedme/shared/filter/feature"
	"feedme/shared/filter/learn/logistic"
	"feedme/shared/filter/tally"
)

const (
	// maxCommonFeatures bounds the tallies that a fit reads.
	maxCommonFeatures = 200
	// minCommon is how many of the stream's alerts must have a feature for it to count as common.
	minCommon = 4
)

// TallyNames lists the tallies that FitUser needs: those of the stream's common features. Rare ones move a few
// scores up and a few down, but the common ones move them all.
func (d *UserData) TallyNames() []string {
	alerts := map[string]int{}
	for _, decision := range d.Stream.Decisions {
		for _, f := range d.Items[decision.Alert].Features() {
			if f.Kind != feature.Self && f.Kind != feature.Link {
				alerts[f.Name]++
			}
		}
	}
	maps.DeleteFunc(alerts, func(_ string, n int) bool { return n < minCommon })
	common := slices.SortedFunc(maps.Keys(alerts), func(a, b string) int {
		return cmp.Or(cmp.Compare(alerts[b], alerts[a]), cmp.Compare(a, b))
	})
	common = common[:min(len(common), maxCommonFeatures)]
	return append(common, tally.Totals, tally.OfUser(d.Reader.ID))
}

// rescore returns the probability that each of the stream's alerts would get, were it to arrive now.
//
// It takes the tallies of the common features as they are now. Those of all features would be thousands of reads,
// and would hold the ratings of these very alerts. The rest of the evidence is as it stood on arrival.
func (d *UserData) rescore(c *combiner, similarity similarities, tasteShare float64) ([]float64, error) {
	team := d.Team
	team.Features = tally.FeaturesFor(d.Reader.ID, team.Tallies, slices.Collect(maps.Keys(team.Tallies)))
	probabilities := make([]float64, len(d.Stream.Decisions))
	for i, decision := range d.Stream.Decisions {
		item := d.Items[decision.Alert]
		reader := d.Reader
		reader.Topics = d.Topics[item.alert.Source]
		counted := item.Weigh(team).gatherCounted(reader, decision.Assessment.Context).evidence

		e := unpack(decision.Assessment)
		for _, form := range countedForms {
			e[form] = counted[form]
		}
		d.stated(item).addTo(&e)
		e.drop(reader.Without)
		others, err := c.combine(e)
		if err != nil {
			return nil, err
		}
		b := newBlend(similarity.of(decision.Alert), others, tasteShare, decision.Assessment.Peers)
		probabilities[i] = logistic.Sigmoid(b.logOdds() + b.rescue(&e))
	}
	return probabilities, nil
}
