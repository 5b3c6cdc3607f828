package bolt

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/store/table"
	"feedme/shared/store/table/bolt/journal"
)

// A checkpoint moves the writes that the journal has to the file, while later ones go on. It starts when they reach
// checkpointBytes, or checkpointDelay after the first. At maxJournalBytes, writers wait for one.
const (
	checkpointBytes = 1 << 20
	checkpointDelay = 2 * time.Second
	maxJournalBytes = 4 * checkpointBytes
)

// scheduleCheckpoint is told how a commit has changed the journal's size.
func (t *Table) scheduleCheckpoint(before, after int) {
	switch {
	case before < checkpointBytes && after >= checkpointBytes:
		t.checkpointTimer.Reset(0)
	case before == 0:
		t.checkpointTimer.Reset(checkpointDelay)
	}
}

// makeRoom waits for a checkpoint if they have fallen behind, or keep failing.
func (t *Table) makeRoom() error {
	t.journalMu.Lock()
	full := t.journal.Size() >= maxJournalBytes
	t.journalMu.Unlock()
	if !full {
		return nil
	}
	return t.checkpoint()
}

// checkpoint returns when the file has every write that had ended before the call. After an error the layers and the
// journal still have them.
func (t *Table) checkpoint() error {
	t.checkpointMu.Lock()
	defer t.checkpointMu.Unlock()
	if err := t.settle(); err != nil { // what an earlier one failed on, which the journal is about to overwrite
		return err
	}
	t.switchLayers()
	return t.settle()
}

// switchLayers makes the fresh layer the settling one, unless it is empty.
func (t *Table) switchLayers() {
	t.journalMu.Lock()
	defer t.journalMu.Unlock()
	if t.journal.Size() == 0 {
		return
	}
	t.settlingTo = t.journal.Switch()
	t.layersMu.Lock()
	defer t.layersMu.Unlock()
	t.layers = layers{fresh: layer{}, settling: t.layers.fresh}
}

// settle moves the settling layer to the file.
func (t *Table) settle() error {
	if t.layers.settling == nil {
		return nil
	}
	if err := store(t.db, t.layers.settling, t.settlingTo); err != nil {
		return fmt.Errorf("moving the journal to %s: %w", t.path, err)
	}
	t.layersMu.Lock()
	defer t.layersMu.Unlock()
	t.layers.settling = nil
	return nil
}

// store writes a layer to the file, with the mark that says so.
func store(db *bbolt.DB, l layer, mark journal.Mark) error {
	return db.Update(func(tx *bbolt.Tx) error {
		for _, name := range [][]byte{itemsBucket, expiryBucket, journalBucket} {
			if _, err := tx.CreateBucketIfNotExists(name); err != nil {
				return err
			}
		}
		if err := bucketsOf(tx).applyAll(l); err != nil {
			return err
		}
		encoded, err := binary.Append(nil, binary.BigEndian, mark)
		if err != nil {
			return err
		}
		return tx.Bucket(journalBucket).Put(markKey, encoded)
	})
}

// recoverJournal moves to the file what a crash has left in the journal, and returns the mark for the next journal.
func recoverJournal(db *bbolt.DB, path string) (journal.Mark, error) {
	var mark journal.Mark
	var marked bool
	err := db.View(func(tx *bbolt.Tx) (err error) {
		if bucket := tx.Bucket(journalBucket); bucket != nil {
			marked = true
			_, err = binary.Decode(bucket.Get(markKey), binary.BigEndian, &mark)
		}
		return err
	})
	if err != nil {
		return mark, err
	}
	payloads, crashed, err := journal.Recover(path, mark)
	if err != nil || marked && !crashed {
		return mark, err
	}
	recovered := layer{}
	for _, payload := range payloads {
		recovered.replay(payload)
	}
	mark = journal.Mark{Salt: rand.Uint32()}
	return mark, store(db, recovered, mark)
}

// appendWrite adds a write to a journal's payload: its partition, sort key and value, each behind its length.
func appendWrite(payload []byte, key table.Key, value []byte) []byte {
	return appendSized(appendSized(appendSized(payload, key.Partition), key.Sort), value)
}

// replay enters the writes of a payload.
func (l layer) replay(payload []byte) {
	for len(payload) > 0 {
		var partition, sort, value []byte
		partition, payload = cutSized(payload)
		sort, payload = cutSized(payload)
		value, payload = cutSized(payload)
		l.set(table.Key{Partition: string(partition), Sort: string(sort)}, value)
	}
}
