package classify

import (
	"context"
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
	"feedme/shared/store/table"
)

// loadTallies gives the team the tallies of the items' features and of the readers. It reads those that are not
// kept in memory.
func (m *model) loadTallies(ctx context.Context) error {
	step, team := m.run.step, m.run.team.ID
	kept := &teamTallies{}
	if m.consistency() == table.Eventual {
		kept = step.Tallies.of(team, m.totalsVersion, step.Now())
	}
	features, readers := m.wantedTallies()
	missingFeatures, missingReaders := kept.fill(features, readers)
	stored, err := step.Store.Tallies(ctx, team, m.consistency(), slices.Concat(missingFeatures, missingReaders))
	if err != nil {
		return err
	}
	readFeatures := tally.FeaturesOf(stored, missingFeatures)
	readReaders := domain.Tallies{}
	for _, name := range missingReaders {
		readReaders[name] = stored[name]
	}
	kept.keep(readFeatures, readReaders)
	maps.Copy(features, readFeatures)
	maps.Copy(readers, readReaders)

	features[tally.Totals] = tally.FeatureOf(m.team.Tallies[tally.Totals])
	m.team.Features = features
	maps.Copy(m.team.Tallies, readers)
	return m.loadPeerTallies(ctx)
}

// loadPeerTallies reads the tallies of the teammates who have rated the items. A new alert has none.
func (m *model) loadPeerTallies(ctx context.Context) error {
	missing := map[string]bool{}
	for _, item := range m.items {
		for _, name := range item.PeerTallyNames(m.team.Features) {
			if _, loaded := m.team.Tallies[name]; !loaded {
				missing[name] = true
			}
		}
	}
	if len(missing) == 0 {
		return nil
	}
	peers, err := m.run.step.Store.Tallies(ctx, m.run.team.ID, table.Eventual, slices.Collect(maps.Keys(missing)))
	maps.Copy(m.team.Tallies, peers)
	return err
}

// wantedTallies returns the names of the tallies that the batch needs, each with a nil value.
func (m *model) wantedTallies() (features tally.Features, readers domain.Tallies) {
	const usualFeatures = 16 // of an alert, which the others of its batch do not have
	features = make(tally.Features, len(m.items)*usualFeatures)
	for _, item := range m.items {
		for _, f := range item.Features() {
			features[f.Name] = nil
		}
	}
	readers = domain.Tallies{}
	for id := range m.readers {
		if m.team.OwnCount(id).Total() > 0 { // only raters have tallies of their own
			readers[tally.OfUser(id)] = nil
		}
	}
	return features, readers
}
