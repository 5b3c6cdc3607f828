// Package journal is a write-ahead log: records that are on the disk when Append returns, and that Recover finds after
// a crash.
//
// It has two files, which take turns. While records go to one, the owner moves those of the other to their final
// place. A file is then overwritten and not truncated, because a write that changes a file's size takes longer to sync.
package journal

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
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

// Create starts an empty journal, whose files are named after path and whose records follow a mark.
func Create(path string, mark Mark, noSync bool) (*Journal, error) {
	names := namesOf(path)
	current, err := os.OpenFile(names[0], os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	other, err := os.OpenFile(names[1], os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, errors.Join(err, current.Close())
	}
	j := &Journal{current: current, other: other, mark: mark, noSync: noSync}
	if !noSync {
		if err := syncFolder(filepath.Dir(path)); err != nil {
			return nil, errors.Join(err, j.Close())
		}
	}
	return j, nil
}

// syncFolder makes the names of a folder's new files durable, where the system has a way to.
func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	defer folder.Close()
	err = folder.Sync()
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) { // as on some shared folders
		return nil
	}
	return err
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

// Close releases the files, and leaves them for Recover.
func (j *Journal) Close() error { return errors.Join(j.current.Close(), j.other.Close()) }

// Remove deletes a closed journal whose records are no longer needed.
func Remove(path string) error {
	names := namesOf(path)
	return errors.Join(os.Remove(names[0]), os.Remove(names[1]))
}

// Recover returns the payloads of the records that follow a mark, in order, and whether there was a journal at all.
// If there was, the next one needs a new salt.
func Recover(path string, after Mark) (payloads [][]byte, found bool, err error) {
	var files [][]record
	for _, name := range namesOf(path) {
		content, err := os.ReadFile(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return nil, false, err
		}
		found = true
		if records := parse(content, after); len(records) > 0 {
			files = append(files, records)
		}
	}
	slices.SortFunc(files, func(a, b []record) int { return cmp.Compare(a[0].number, b[0].number) })
	for _, r := range slices.Concat(files...) {
		place := r.number - after.Last - 1
		if place > uint64(len(payloads)) {
			break // the records before it are gone, so the mark is from an older copy of the owner's data
		}
		payloads = append(payloads[:place], r.payload) // it may replace one whose Append failed
	}
	return payloads, found, nil
}

type record struct {
	number  uint64
	payload []byte
}

// parse returns a file's records that follow a mark. They end where a crash tore one, or where older bytes begin.
func parse(content []byte, after Mark) (records []record) {
	for len(content) >= headerBytes {
		end := headerBytes + uint64(binary.BigEndian.Uint32(content[lengthAt:]))
		if end > uint64(len(content)) {
			break
		}
		if binary.BigEndian.Uint32(content) != crc32.Update(after.Salt, castagnoli, content[lengthAt:end]) {
			break
		}
		if number := binary.BigEndian.Uint64(content[numberAt:]); number > after.Last {
			records = append(records, record{number: number, payload: content[headerBytes:end]})
		}
		content = content[end:]
	}
	return records
}
