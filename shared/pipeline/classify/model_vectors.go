package classify

import (
	"context"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/meaning"
	"feedme/shared/pipeline/vectors"
)

const (
	// maxVectorWait is how long after its arrival an instant alert may wait for its sentence vector. It also bounds
	// the encoding of any one batch, which must end well within the step's time.
	maxVectorWait = 30 * time.Second
	// minVectorWait lets a few alerts that are late for some other reason have their vectors all the same.
	minVectorWait = time.Second
)

// loadVectors gives a sentence vector to each new alert that some subscriber's model will compare by meaning.
// Backlog may be thousands of entries that nobody reads, so it is scored by its words.
func (m *model) loadVectors(ctx context.Context, toScore []scoring) error {
	if m.run.batch.Backlog {
		return nil
	}
	byWords := func(q scoring) bool { return !m.readers[q.subscriber.user.ID].UsesMeaning() }
	return m.encode(ctx, slices.DeleteFunc(slices.Clone(toScore), byWords), m.items)
}

// encode gives a vector to each alert that is to be scored. If that must be left to a slow job, it sets m.lacksVectors.
func (m *model) encode(ctx context.Context, toScore []scoring, items map[string]*filter.Item) error {
	request := vectors.Request{Team: m.run.team, Patience: maxVectorWait, LikelyNew: m.run.isFirstSight()}
	for _, q := range toScore {
		request.Owner = q.subscriber.user.ID // a private feed has one subscriber
		if q.subscriber.sub.Timing == domain.Instant {
			waited := m.run.step.Now().Sub(domain.Arrival(q.alert.ID))
			request.Patience = min(request.Patience, max(maxVectorWait-waited, minVectorWait))
		}
		if m.encoded[q.alert.ID] == nil {
			m.encoded[q.alert.ID] = items[q.alert.ID]
			request.Items = append(request.Items, items[q.alert.ID])
		}
	}
	if len(request.Items) > 0 && m.run.maySetAside() {
		request.Patience = m.run.firstPassPatience()
		request.Provisional = true
	}
	if request.Patience <= 0 {
		m.lacksVectors = true
		return nil
	}
	complete, err := m.run.step.Vectors.Attach(ctx, request)
	m.lacksVectors = request.Provisional && !complete
	return err
}

// vectorOf returns an alert's sentence vector, or nil if this batch has not got one.
func (m *model) vectorOf(alert string) meaning.Vector {
	if item := m.encoded[alert]; item != nil {
		return item.Vector()
	}
	return nil
}
