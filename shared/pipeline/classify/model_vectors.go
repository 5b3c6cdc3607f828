package classify

import (
	"context"
	"time"

	"feedme/shared/domain"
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
func (m *model) loadVectors(ctx context.Context, questions []question) error {
	if m.run.batch.Backlog {
		return nil
	}
	request := vectors.Request{Team: m.run.team, Patience: maxVectorWait}
	listed := map[string]bool{}
	for _, q := range questions {
		if !m.readers[q.subscriber.user.ID].UsesMeaning() {
			continue
		}
		request.Owner = q.subscriber.user.ID // a private feed has one subscriber
		if q.subscriber.sub.Timing == domain.Instant {
			waited := m.run.step.Now().Sub(domain.Arrival(q.alert.ID))
			request.Patience = min(request.Patience, max(maxVectorWait-waited, minVectorWait))
		}
		if !listed[q.alert.ID] {
			listed[q.alert.ID] = true
			request.Items = append(request.Items, m.items[q.alert.ID])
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
