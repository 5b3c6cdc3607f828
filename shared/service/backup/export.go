package backup

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// A page of records ends after so many reads, of so many items each, however few of them it picks.
const (
	readsPerPage = 40
	itemsPerRead = 250
)

// Export returns one page of a store's records, secrets included. It runs in the deployment.
func Export(ctx context.Context, from *store.Store, want wire.Selection, now func() time.Time) (wire.Excerpt, error) {
	after, ok := parseCursor(want.Cursor)
	if !ok || (want.Part == "") == (want.Partition == "") {
		return wire.Excerpt{}, domain.ErrInvalid.Errorf(
			"give either a part or a partition, and as the cursor the next of the page before")
	}
	oldest, err := from.Format(ctx)
	if err != nil {
		return wire.Excerpt{}, err
	}
	records, next, err := readPage(ctx, from, want, after)
	if err != nil {
		return wire.Excerpt{}, fmt.Errorf("reading records for a backup: %w", err)
	}
	return wire.Excerpt{
		Format:       store.FormatVersion,
		OldestFormat: oldest,
		Now:          now(),
		Records:      records,
		Next:         cursorAt(next),
	}, nil
}

// readPage returns the selected records after a key, and the key to go on from, which is zero at the end.
func readPage(
	ctx context.Context, from *store.Store, want wire.Selection, after table.Key,
) ([]wire.Record, table.Key, error) {
	var content pageContent
	for range readsPerPage {
		items, next, err := from.Scan(ctx, want.Partition, after, itemsPerRead)
		if err != nil {
			return nil, table.Key{}, err
		}
		for _, item := range items {
			if want.Partition != "" || isInPart(item.Key, want.Part) {
				if !content.hasRoomFor(item) {
					return content.records, after, nil
				}
				content.add(item)
			}
			after = item.Key
		}
		after = next
		if after == (table.Key{}) {
			break
		}
	}
	return content.records, after, nil
}

func isInPart(k table.Key, part wire.Part) bool {
	record := store.Describe(k)
	switch part {
	case wire.PartSetup:
		return record.Kind.Backup == store.CopiedFirst
	case wire.PartCounts:
		return record.KindName == "ratings" || record.KindName == "tally"
	default:
		return record.Kind.Backup == store.Copied
	}
}

func cursorAt(k table.Key) string {
	if k == (table.Key{}) {
		return ""
	}
	return base64.RawURLEncoding.EncodeToString([]byte(k.Partition + "\x00" + k.Sort))
}

func parseCursor(cursor string) (table.Key, bool) {
	if cursor == "" {
		return table.Key{}, true
	}
	decoded, err := base64.RawURLEncoding.DecodeString(cursor)
	partition, sort, _ := strings.Cut(string(decoded), "\x00")
	k := table.Key{Partition: partition, Sort: sort}
	return k, err == nil && table.CheckKeys(k) == nil
}

// visitor takes an item, with the deployment's time once it had read the item.
type visitor func(item table.Item, now time.Time) error

// scan is the other end of Export. It visits every item of a selection, and returns the deployment's time at the end.
func scan(ctx context.Context, from Deployment, want wire.Selection, visit visitor) (time.Time, error) {
	for {
		page, err := from.Records(ctx, want)
		if err != nil {
			return time.Time{}, err
		}
		if page.Format != store.FormatVersion {
			return time.Time{}, domain.ErrInvalid.Errorf(
				"the deployment has format version %d and this program has %d; use the same release as the deployment",
				page.Format, store.FormatVersion)
		}
		for _, item := range itemsOf(page.Records) {
			if err := visit(item, page.Now); err != nil {
				return time.Time{}, err
			}
		}
		if page.Next == "" {
			return page.Now, nil
		}
		want.Cursor = page.Next
	}
}

// readPartition returns the records of a partition, and the deployment's time at the end.
func readPartition[T any](ctx context.Context, from Deployment, partition string) ([]T, time.Time, error) {
	var records []T
	end, err := scan(ctx, from, wire.Selection{Partition: partition}, func(item table.Item, _ time.Time) error {
		return appendDecoded(&records, item)
	})
	return records, end, err
}

func appendDecoded[T any](records *[]T, item table.Item) error {
	record, err := store.Decode[T](item)
	if err != nil {
		return err
	}
	*records = append(*records, record)
	return nil
}
