// Package backup copies a deployment to a file and back, and checks its counts.
//
// Write, Restore and Check run in the operator's program and work through the API, a page at a time, so they are
// the same for both deployments. Export and Import are the deployment's ends of those two calls. Start at
// snapshot.go for how a copy is made whole while the deployment is at work. What becomes of each kind of record
// is listed in store/kinds.go.
//
// A backup is gzipped JSON Lines, with one wire.BackupPage on each line.
package backup

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"feedme/shared/wire"
)

// Deployment is what the operator's token can do. An *operator.Service is one, and so is a Remote.
type Deployment interface {
	Records(context.Context, wire.Selection) (wire.Excerpt, error)
	Restore(context.Context, wire.BackupPage) (wire.Restored, error)
}

// Write copies a deployment, which may be serving, and returns how many records it wrote.
func Write(ctx context.Context, from Deployment, w io.Writer) (records int, err error) {
	zipped := gzip.NewWriter(w)
	lines := json.NewEncoder(zipped)
	err = takeSnapshot(ctx, from, func(page wire.BackupPage) error {
		records += len(page.Records)
		return lines.Encode(page)
	})
	if err != nil {
		return 0, err
	}
	return records, zipped.Close()
}

// Save is Write to a file that only its owner can read. Until it is whole and on disk, a file that was
// at the path stays as it was.
func Save(ctx context.Context, from Deployment, path string) (records int, err error) {
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return 0, fmt.Errorf("%s is a folder, a link or a device; name a file", path)
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return 0, fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(file.Name())
	records, err = Write(ctx, from, file)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return 0, err
	}
	return records, os.Rename(file.Name(), path)
}

// Restore reads a backup through, and only then sends it to a deployment that is not in use. After an
// interruption it goes on where it stopped. It returns how many records the backup has.
func Restore(ctx context.Context, to Deployment, file io.ReadSeeker) (records int, err error) {
	err = eachPage(file, func(page wire.BackupPage) error {
		records += len(page.Records)
		return ctx.Err()
	})
	if err != nil {
		return 0, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return 0, fmt.Errorf("a backup is read twice, so it must be a file: %w", err)
	}
	next := 0 // the page that the deployment asks for
	err = eachPage(file, func(page wire.BackupPage) error {
		if page.Number == next {
			restored, err := to.Restore(ctx, page)
			if err != nil {
				return err
			}
			next = restored.Next
		}
		if next <= page.Number {
			return errors.New("the deployment has lost pages that it had stored; run the restore again")
		}
		return nil
	})
	return records, err
}

// eachPage visits a backup's pages, and fails unless they are all there.
func eachPage(file io.Reader, visit func(wire.BackupPage) error) error {
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return fmt.Errorf("this is not a backup as feedme backup writes it, which is gzipped (%w)", err)
	}
	lines := bufio.NewScanner(unzipped)
	lines.Buffer(nil, wire.MaxBackupPageBytes)
	var previous wire.BackupPage
	for number := 0; lines.Scan(); number++ {
		page, err := ReadPage(lines.Bytes())
		if err != nil {
			return err
		}
		sameBackup := number == 0 || page.Backup == previous.Backup
		if page.Number != number || previous.Last || !sameBackup {
			return errBadBackup
		}
		if err := visit(page); err != nil {
			return err
		}
		previous = page
	}
	if lines.Err() != nil || !previous.Last {
		return errBadBackup
	}
	return nil
}
