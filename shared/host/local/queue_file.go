package local

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/domain"
	"feedme/shared/pipeline/jobs"
)

// AdoptQueueFile upgrades a data folder of format 1, which kept its queues in a file. It files the
// messages as jobs, dead letters included, and then deletes the file.
func AdoptQueueFile(ctx context.Context, data string, dispatcher *jobs.Dispatcher) error {
	path := filepath.Join(data, "queues.db")
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unfiled, err := readQueueFile(path)
	if err != nil {
		return fmt.Errorf("reading the former queues in %s: %w", path, err)
	}
	if err := dispatcher.Submit(ctx, unfiled...); err != nil {
		return fmt.Errorf("taking over the messages of %s: %w", path, err)
	}
	return os.Remove(path)
}

// readQueueFile returns the jobs that the table does not hold already.
func readQueueFile(path string) (unfiled []domain.Job, err error) {
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second})
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = db.View(func(tx *bbolt.Tx) error {
		return tx.ForEach(func(_ []byte, queue *bbolt.Bucket) error {
			return queue.ForEach(func(_, record []byte) error {
				var job domain.Job
				isJob := json.Unmarshal(bodyOf(record), &job) == nil
				if isJob && job.ID == "" {
					unfiled = append(unfiled, job)
				}
				return nil
			})
		})
	})
	return unfiled, err
}

// bodyOf skips what precedes a stored message's body: four varints, and a group whose length is the fourth.
func bodyOf(record []byte) []byte {
	var groupLength int64
	for range 4 {
		value, size := binary.Varint(record)
		groupLength = value
		record = record[size:]
	}
	return record[groupLength:]
}
