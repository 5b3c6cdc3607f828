package store

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Record is a table item as it travels between deployments and stands in a backup.
type Record struct {
	Partition string           `json:"partition"`
	Sort      string           `json:"sort"`
	Version   int64            `json:"version,omitempty"`
	Data      []byte           `json:"data,omitempty"`
	Counters  map[string]int64 `json:"counters,omitempty"`
	Expires   time.Time        `json:"expires,omitzero" required:"false"`
}

func recordOf(item table.Item) Record {
	return Record{item.Partition, item.Sort, item.Version, item.Data, item.Counters, item.Expires}
}

func (r Record) item() table.Item {
	return table.Item{Key: in(r.Partition, r.Sort), Version: r.Version, Data: r.Data, Counters: r.Counters, Expires: r.Expires}
}

// address is a partition taken apart: its team or the directory, its kind of record, and whose it is.
type address struct{ team, kind, owner string }

func addressOf(k table.Key) (a address) {
	a.team, a.kind, _ = strings.Cut(k.Partition, "/")
	a.kind, a.owner, _ = strings.Cut(a.kind, "/")
	return a
}

// Part names the records that one scan of the table picks out.
type Part string

// The parts.
const (
	// Setup is who follows what, and which entries were seen.
	Setup Part = "setup"
	// Rest is what a backup takes from neither Setup nor a query, and does not rebuild.
	Rest Part = "rest"
	// Counts is the ratings and the tallies.
	Counts Part = "counts"
)

var (
	setupKinds = []string{"team", "users", "tokens", "sources", "subscriptions", "window", "seen", "restore"}
	apartKinds = []string{"roster", "followers", "moved", "tally", "mailbox"}
)

func (p Part) has(k table.Key) bool {
	a := addressOf(k)
	switch p {
	case Setup:
		return slices.Contains(setupKinds, a.kind)
	case Counts:
		return a.kind == "ratings" || a.kind == "tally"
	default:
		return a.team != directory && !slices.Contains(setupKinds, a.kind) && !slices.Contains(apartKinds, a.kind)
	}
}

// Selection asks for one page of a part of the table, or of one partition.
type Selection struct {
	Part      Part   `query:"part" enum:"setup,rest,counts"`
	Partition string `query:"partition" maxLength:"500" doc:"In place of a part."`
	Cursor    string `query:"cursor" maxLength:"5000" doc:"The next of the page before."`
}

// Excerpt is one page of records. It may be empty and still have a Next.
type Excerpt struct {
	Format  int       `json:"format"`
	Now     time.Time `json:"now" doc:"The deployment's time once it had read the page."`
	Records []Record  `json:"records"`
	Next    string    `json:"next,omitempty"`
}

// A page must pass through Lambda, which allows 30 s and 6 MB. JSON may write a byte as six.
const (
	pageRecords = 1000
	pageBytes   = 512 << 10
	// A page ends after so many reads, of so many items each, however few of them it picks.
	pageReads, readItems = 40, 250
)

// pageLoad is how full a page is.
type pageLoad struct{ records, bytes int }

// admit counts an item in, unless the page is too full for it.
func (l *pageLoad) admit(item table.Item) bool {
	size := item.Size()
	if l.records == pageRecords || l.bytes+size > pageBytes {
		return false
	}
	l.records, l.bytes = l.records+1, l.bytes+size
	return true
}

// Export returns one page of records, secrets included.
func (s *Store) Export(ctx context.Context, want Selection) (Excerpt, error) {
	cursor, err := base64.RawURLEncoding.DecodeString(want.Cursor)
	var after table.Key
	after.Partition, after.Sort, _ = strings.Cut(string(cursor), "\x00")
	if err != nil || want.Cursor != "" && table.CheckKeys(after) != nil || (want.Part == "") == (want.Partition == "") {
		return Excerpt{}, domain.ErrInvalid.Errorf("give either a part or a partition, and as the cursor the next of the page before")
	}
	page := Excerpt{Format: FormatVersion}
	var load pageLoad
reading:
	for range pageReads {
		items, next, err := s.readOn(ctx, want.Partition, after)
		if err != nil {
			return Excerpt{}, err
		}
		for _, item := range items {
			if want.Partition != "" || want.Part.has(item.Key) {
				if !load.admit(item) {
					break reading
				}
				page.Records = append(page.Records, recordOf(item))
			}
			after = item.Key
		}
		if after = next; after == (table.Key{}) {
			break
		}
	}
	if page.Now = s.now(); after != (table.Key{}) {
		page.Next = base64.RawURLEncoding.EncodeToString([]byte(after.Partition + "\x00" + after.Sort))
	}
	return page, nil
}

// readOn is table.Scan over one partition or, if that is empty, over all.
func (s *Store) readOn(ctx context.Context, partition string, after table.Key) (items []table.Item, next table.Key, err error) {
	if partition == "" {
		return s.table.Scan(ctx, after, readItems)
	}
	items, err = s.table.Query(ctx, table.Range{Partition: partition, After: after.Sort, Limit: readItems, Consistency: table.Strong})
	if len(items) == readItems {
		next = items[readItems-1].Key
	}
	return items, next, err
}

// Exporter is a deployment's Export, near or far.
type Exporter func(context.Context, Selection) (Excerpt, error)

// each visits every page of a selection, and returns the deployment's time at the end.
func (export Exporter) each(ctx context.Context, want Selection, visit func(item table.Item, now time.Time) error) (time.Time, error) {
	for {
		page, err := export(ctx, want)
		if err == nil && page.Format != FormatVersion {
			err = domain.ErrInvalid.Errorf("the deployment has format version %d and this program has %d; use the same release as the deployment", page.Format, FormatVersion)
		}
		for i := 0; i < len(page.Records) && err == nil; i++ {
			err = visit(page.Records[i].item(), page.Now)
		}
		if want.Cursor = page.Next; err != nil || page.Next == "" {
			return page.Now, err
		}
	}
}

// EachCount visits every rating, under a name and with a version that tell whether it has changed, and
// every tally.
func (export Exporter) EachCount(ctx context.Context, rating func(team, name string, version int64, r domain.Rating), tally func(team, name string, t domain.Tally)) error {
	_, err := export.each(ctx, Selection{Part: Counts}, func(item table.Item, _ time.Time) error {
		a := addressOf(item.Key)
		if a.kind == "tally" {
			tally(a.team, a.owner, item.Counters)
			return nil
		}
		r, err := decode[domain.Rating](item)
		if err == nil {
			rating(a.team, partition(item.Partition, item.Sort), item.Version, r.Value)
		}
		return err
	})
	return err
}
