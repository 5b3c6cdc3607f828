package outbox

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
)

// outboxesPerJob is how many outboxes one job wakes. They are worked on at the same time, so that one message
// and one invocation serve a whole team, and a destination that hangs delays none of the others.
const outboxesPerJob = 16

// Enqueue returns the jobs that hand the kept alerts among some decisions of one team to their outboxes.
// The decisions must be stored already, and the caller must see the jobs filed. It is safe to repeat.
func (s *Step) Enqueue(
	ctx context.Context, users map[string]domain.User, decisions []domain.Decision,
) ([]domain.Job, error) {
	wakes, err := s.dropCovered(ctx, users, s.wakesFor(users, decisions))
	if err != nil {
		return nil, err
	}
	var jobs []domain.Job
	for group := range slices.Chunk(wakes, outboxesPerJob) {
		jobs = append(jobs, domain.Job{Wakes: group})
	}
	return jobs, nil
}

// wakesFor returns a wake for each outbox that the decisions are routed to, with its new deliveries.
func (s *Step) wakesFor(users map[string]domain.User, decisions []domain.Decision) []domain.Wake {
	now := s.Now()
	var wakes []domain.Wake
	position := map[domain.OutboxRef]int{}
	for _, decision := range decisions {
		user := users[decision.User]
		for _, id := range decision.Destinations {
			to, exists := user.Destination(id)
			if !exists {
				continue
			}
			ref := refOf(user, to)
			if _, known := position[ref]; !known {
				position[ref] = len(wakes)
				room := len(decisions) / len(users) // enough for a delivery of each alert
				wakes = append(wakes, domain.Wake{OutboxRef: ref, Fresh: make([]domain.Delivery, 0, room)})
			}
			wake := &wakes[position[ref]]
			wake.Fresh = append(wake.Fresh, newDelivery(decision, to, now))
		}
	}
	return wakes
}

func refOf(user domain.User, to domain.Destination) domain.OutboxRef {
	return domain.OutboxRef{Team: user.Team, User: user.ID, Destination: to.ID}
}

// dropCovered leaves out the deliveries that a waiting digest will find by itself, and the wakes that then
// have none. On a busy day that is most alerts, which so cost no write and no message.
//
// The outboxes are read after the decisions were stored, and a digest reads the decisions under the lease.
// So a digest cannot miss an alert that is dropped here while nobody holds the lease.
func (s *Step) dropCovered(
	ctx context.Context, users map[string]domain.User, wakes []domain.Wake,
) ([]domain.Wake, error) {
	var refs []domain.OutboxRef
	for _, wake := range wakes {
		to, _ := users[wake.User].Destination(wake.Destination)
		mayWait := func(d domain.Delivery) bool { return isDigest(d.Timing) || !isUrgent(d) && isCapped(to) }
		if slices.ContainsFunc(wake.Fresh, mayWait) {
			refs = append(refs, wake.OutboxRef)
		}
	}
	if len(refs) == 0 {
		return wakes, nil
	}
	boxes, err := s.Store.Outboxes(ctx, refs...)
	if err != nil {
		return nil, fmt.Errorf("reading %d outboxes: %w", len(refs), err)
	}

	var needed []domain.Wake
	for _, wake := range wakes {
		if box := boxes[wake.OutboxRef]; box.Lease.Holder == "" {
			user := users[wake.User]
			to, _ := user.Destination(wake.Destination)
			at := situation{now: s.Now(), settings: user.Settings, to: to, state: box.Progress}
			wake.Fresh = slices.DeleteFunc(wake.Fresh, func(d domain.Delivery) bool {
				d, inDigest := at.forDigest(d)
				return inDigest && inNextDigest(box.Progress, d)
			})
		}
		if len(wake.Fresh) > 0 {
			needed = append(needed, wake)
		}
	}
	return needed, nil
}
