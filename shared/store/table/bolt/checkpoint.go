package bolt

import (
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
	checkpointBytes = 2 << 20
	checkpointDelay = 2 * time.Second
	maxJournalBytes = 2 * checkpointBytes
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

// writesPerStep bounds the memory of a checkpoint, since bbolt holds every page that a transaction changes.
const writesPerStep = 1000

// store writes a layer to the file, and last the mark that says so. Until then the layer, or after a crash the journal,
// covers the steps that are missing.
func store(db *bbolt.DB, l layer, mark journal.Mark) error {
	writes := l.inStoredOrder()
	for ; len(writes) > writesPerStep; writes = writes[writesPerStep:] {
		if err := db.Update(func(tx *bbolt.Tx) error { return bucketsOf(tx).apply(writes[:writesPerStep]) }); err != nil {
			return err
		}
	}
	return db.Update(func(tx *bbolt.Tx) error {
		if err := bucketsOf(tx).apply(writes); err != nil {
			return err
		}
		return putMark(tx, mark)
	})
}

// openJournal opens the journal, and fills the layers with what a crash or a full disk has left in it.
func (t *Table) openJournal(noSync bool) error {
	mark, found, err := readMark(t.db)
	if err == nil && !found { // the file is new, or from a release without a journal
		mark = journal.Mark{Salt: rand.Uint32()}
		err = t.db.Update(func(tx *bbolt.Tx) error { return createBuckets(tx, mark) })
	}
	if err != nil {
		return err
	}
	var left journal.Recovered
	t.journal, left, err = journal.Open(t.path, mark, noSync)
	if err != nil {
		return err
	}
	t.layers.fresh = replay(left.Later)
	if len(left.Earlier) > 0 {
		t.layers.settling = replay(left.Earlier)
		t.settlingTo = left.Switched
	}
	return nil
}

// appendWrite adds a write to a journal's payload: its partition, sort key and value, each behind its length.
func appendWrite(payload []byte, key table.Key, value []byte) []byte {
	return appendSized(appendSized(appendSized(payload, key.Partition), key.Sort), value)
}

// replay returns the layer that the writes of some payloads make.
func replay(payloads [][]byte) layer {
	l := layer{}
	for _, payload := range payloads {
		for len(payload) > 0 {
			var partition, sort, value []byte
			partition, payload = cutSized(payload)
			sort, payload = cutSized(payload)
			value, payload = cutSized(payload)
			l.set(table.Key{Partition: string(partition), Sort: string(sort)}, value)
		}
	}
	return l
}
