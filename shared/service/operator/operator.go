// Package operator has what only the operator may ask for: the state of the queues, and the stored records for a
// backup.
package operator

import (
	"time"

	"feedme/shared/store"
	"feedme/shared/store/queue"
)

// Service inspects the queues, and reads and restores records.
type Service struct {
	Store  *store.Store
	Queues queue.Queues
	Now    func() time.Time
}
