// Package journal is a write-ahead log: records that are on the disk when Append returns, and that Open finds after
// a crash.
//
// It has two files, which take turns. While records go to one, the owner moves those of the other to their final
// place. A file is then overwritten and not truncated, because a write that changes a file's size takes longer to sync.
package journal

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
)

// Mark is how far a journal's records are no longer needed. The owner stores it together with what they changed.
type Mark struct {
	// Salt is random, and starts every checksum. So neither another journal's records are taken for this one's, nor
	// bytes within an overwritten record, which a stranger may have chosen.
	Salt uint32
	// Last is the number of a record. They count from one.
	Last uint64
}

// A record is a checksum of all that follows, the payload's length, the record's number, and the payload.
const (
	lengthAt    = 4
	numberAt    = 8
	headerBytes = 16
)

const maxBufferBytes = 256 << 10

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func namesOf(path string) [2]string { return [2]string{path + "-journal-1", path + "-journal-2"} }

// Journal takes records. It is not for concurrent use.
type Journal struct {
	// current is written to, and has size bytes of records.
	current, other *os.File
	size           int
	mark           Mark
	noSync         bool
	// buffer is reused for each record of up to maxBufferBytes.
	buffer []byte
}

// Append adds a record. After an error the record may be recovered, until the next takes its place.
func (j *Journal) Append(payload []byte) error {
	record := append(j.buffer[:0], make([]byte, headerBytes)...)
	record = append(record, payload...)
	binary.BigEndian.PutUint32(record[lengthAt:], uint32(len(payload)))
	binary.BigEndian.PutUint64(record[numberAt:], j.mark.Last+1)
	binary.BigEndian.PutUint32(record, crc32.Update(j.mark.Salt, castagnoli, record[lengthAt:]))
	if len(record) <= maxBufferBytes {
		j.buffer = record
	}

	if _, err := j.current.WriteAt(record, int64(j.size)); err != nil {
		return err
	}
	if !j.noSync {
		if err := syncData(j.current); err != nil {
			return fmt.Errorf("syncing %s: %w", j.current.Name(), err)
		}
	}
	j.size += len(record)
	j.mark.Last++
	return nil
}

// Size is how many bytes were appended since the last Switch.
func (j *Journal) Size() int { return j.size }

// Switch turns to the other file, and returns the mark of the records so far. The caller must have stored the mark
// of the Switch before, whose records are now overwritten.
func (j *Journal) Switch() Mark {
	j.current, j.other = j.other, j.current
	j.size = 0
	return j.mark
}

// Close releases the files, and leaves them for the next Open.
func (j *Journal) Close() error { return errors.Join(j.current.Close(), j.other.Close()) }

// Remove deletes a closed journal whose records are no longer needed.
func Remove(path string) error {
	names := namesOf(path)
	return errors.Join(os.Remove(names[0]), os.Remove(names[1]))
}
