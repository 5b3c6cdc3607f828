package journal

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
)

// Recovered has the payloads of the records that a journal had, in order.
type Recovered struct {
	// Earlier were appended before the last Switch, which returned Switched. Later were appended since.
	Earlier, Later [][]byte
	Switched       Mark
}

// Open opens or creates the journal whose files are named after path, and returns the records that follow a mark.
// It goes on where they end, so it needs no room on the disk.
func Open(path string, after Mark, noSync bool) (*Journal, Recovered, error) {
	names := namesOf(path)
	earlier, err := readFile(names[0], after.Salt)
	if err != nil {
		return nil, Recovered{}, err
	}
	later, err := readFile(names[1], after.Salt)
	if err != nil {
		return nil, Recovered{}, errors.Join(err, earlier.Close())
	}
	if earlier.first() > later.first() {
		earlier, later = later, earlier
	}
	// A record whose Append failed may have been replaced by the first in the other file.
	earlier.records = slices.DeleteFunc(earlier.records, func(r record) bool { return r.number >= later.first() })

	j := &Journal{current: later.File, other: earlier.File, mark: after, noSync: noSync}
	var found Recovered
	var earlierBytes int
	found.Earlier, earlierBytes = earlier.following(&j.mark)
	found.Switched = j.mark
	found.Later, j.size = later.following(&j.mark)

	// What is cut off must not pass for the records that will get its numbers.
	err = errors.Join(earlier.Truncate(int64(earlierBytes)), later.Truncate(int64(j.size)))
	if err == nil && !noSync {
		err = errors.Join(earlier.Sync(), later.Sync(), syncFolder(filepath.Dir(path)))
	}
	if err != nil {
		return nil, Recovered{}, errors.Join(err, j.Close())
	}
	return j, found, nil
}

// file is one of the two, with the records that were written since its last turn began.
type file struct {
	*os.File
	records []record
}

type record struct {
	number  uint64
	payload []byte
	// end is the offset that follows it.
	end int
}

func readFile(name string, salt uint32) (file, error) {
	opened, err := os.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return file{}, err
	}
	content, err := io.ReadAll(opened)
	if err != nil {
		return file{}, errors.Join(err, opened.Close())
	}
	return file{File: opened, records: parse(content, salt)}, nil
}

// parse reads records up to one that a crash tore, or to the bytes of an earlier turn.
func parse(content []byte, salt uint32) (records []record) {
	for offset := 0; len(content)-offset >= headerBytes; {
		rest := content[offset:]
		size := headerBytes + uint64(binary.BigEndian.Uint32(rest[lengthAt:]))
		if size > uint64(len(rest)) || binary.BigEndian.Uint32(rest) != crc32.Update(salt, castagnoli, rest[lengthAt:size]) {
			break
		}
		number := binary.BigEndian.Uint64(rest[numberAt:])
		if len(records) > 0 && number != records[len(records)-1].number+1 {
			break
		}
		offset += int(size)
		records = append(records, record{number: number, payload: rest[headerBytes:size], end: offset})
	}
	return records
}

// first is the number of the file's first record, or zero.
func (f file) first() uint64 {
	if len(f.records) == 0 {
		return 0
	}
	return f.records[0].number
}

// following returns the payloads that follow a mark without a gap, and the offset at which they end. It moves the mark
// past them. There is a gap if the mark is from an older copy of the owner's data.
func (f file) following(mark *Mark) (payloads [][]byte, end int) {
	for _, r := range f.records {
		if r.number == mark.Last+1 {
			payloads = append(payloads, r.payload)
			end = r.end
			mark.Last++
		}
	}
	return payloads, end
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
