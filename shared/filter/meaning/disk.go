package meaning

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.etcd.io/bbolt"

	"feedme/shared/domain"
)

const (
	// diskBatch is how many texts are encoded between writes, and so the most work that an interruption loses.
	diskBatch = 500
	// diskPatience is how long to wait for another process that has the file open.
	diskPatience = 2 * time.Second
)

var diskBucket = []byte(domain.Encoder)

// OnDisk returns an encoder that keeps the vectors of another in a file, for later runs. Each call opens the file,
// so pass many texts at once. A file that cannot be read or written costs only time.
func OnDisk(encoder Encoder, path string) Encoder {
	return diskCache{encoder: encoder, path: path}
}

type diskCache struct {
	encoder Encoder
	path    string
}

func (d diskCache) State() State { return d.encoder.State() }

func (d diskCache) Encode(ctx context.Context, texts []string) ([]Vector, error) {
	vectors := make([]Vector, len(texts))
	_ = d.read(texts, vectors) // what was not read is encoded

	var missing []int
	for i, vector := range vectors {
		if vector == nil {
			missing = append(missing, i)
		}
	}
	for places := range slices.Chunk(missing, diskBatch) {
		batch := make([]string, len(places))
		for i, place := range places {
			batch[i] = texts[place]
		}
		made, err := d.encoder.Encode(ctx, batch)
		for i, place := range places {
			vectors[place] = made[i]
		}
		if err != nil {
			return vectors, err
		}
		_ = d.write(batch, made) // what was not written is encoded again next time
	}
	return vectors, nil
}

// read fills in the vectors that the file has.
func (d diskCache) read(texts []string, vectors []Vector) error {
	db, err := bbolt.Open(d.path, 0o600, &bbolt.Options{ReadOnly: true, Timeout: diskPatience})
	if err != nil {
		return err
	}
	defer db.Close()
	return db.View(func(tx *bbolt.Tx) error {
		bucket := tx.Bucket(diskBucket)
		if bucket == nil {
			return nil
		}
		for i, text := range texts {
			key := keyOf(text)
			vectors[i] = slices.Clone(bucket.Get(key[:]))
		}
		return nil
	})
}

func (d diskCache) write(texts []string, vectors []Vector) error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o700); err != nil {
		return err
	}
	db, err := bbolt.Open(d.path, 0o600, &bbolt.Options{Timeout: diskPatience})
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Update(func(tx *bbolt.Tx) error {
		bucket, err := tx.CreateBucketIfNotExists(diskBucket)
		if err != nil {
			return err
		}
		for i, text := range texts {
			key := keyOf(text)
			if err := bucket.Put(key[:], vectors[i]); err != nil {
				return err
			}
		}
		return nil
	})
}
