package backup

import (
	"encoding/json"

	"feedme/shared/domain"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// A page must pass through Lambda, which allows 30 s and 6 MB. JSON may write a byte as six.
const (
	maxPageRecords = 1000
	maxPageBytes   = 512 << 10
	maxBackupID    = 100
)

func recordOf(item table.Item) wire.Record {
	return wire.Record{
		Partition: item.Partition, Sort: item.Sort, Version: item.Version,
		Data: item.Data, Counters: item.Counters, Expires: item.Expires,
	}
}

func itemsOf(records []wire.Record) []table.Item {
	items := make([]table.Item, len(records))
	for i, r := range records {
		key := table.Key{Partition: r.Partition, Sort: r.Sort}
		items[i] = table.Item{Key: key, Version: r.Version, Data: r.Data, Counters: r.Counters, Expires: r.Expires}
	}
	return items
}

// pageContent is the records of one page, as it fills up.
type pageContent struct {
	records []wire.Record
	bytes   int
}

func (c *pageContent) hasRoomFor(item table.Item) bool {
	return len(c.records) < maxPageRecords && c.bytes+item.Size() <= maxPageBytes
}

func (c *pageContent) add(item table.Item) {
	c.records = append(c.records, recordOf(item))
	c.bytes += item.Size()
}

// pager cuts a backup into pages.
type pager struct {
	backup  string
	format  int
	number  int
	content pageContent
	write   func(wire.BackupPage) error
}

func (p *pager) add(items ...table.Item) error {
	for _, item := range items {
		if !p.content.hasRoomFor(item) {
			if err := p.flush(false); err != nil {
				return err
			}
		}
		p.content.add(item)
	}
	return nil
}

func (p *pager) flush(last bool) error {
	page := wire.BackupPage{
		Format: p.format, Backup: p.backup, Number: p.number, Last: last, Records: p.content.records,
	}
	p.number++
	p.content = pageContent{}
	return p.write(page)
}

var errBadBackup = domain.ErrInvalid.Errorf("the backup is cut short or damaged; copy it again, or use another")

// ReadPage decodes a page, and refuses one that this program cannot restore.
func ReadPage(line []byte) (wire.BackupPage, error) {
	if err := checkOutline(line); err != nil {
		return wire.BackupPage{}, err
	}
	var page wire.BackupPage
	if json.Unmarshal(line, &page) != nil || page.Backup == "" || len(page.Backup) > maxBackupID {
		return wire.BackupPage{}, errBadBackup
	}
	var writes []table.Write
	for _, item := range itemsOf(page.Records) {
		writes = append(writes, table.Write{Item: item})
	}
	if table.CheckWrites(writes) != nil {
		return wire.BackupPage{}, errBadBackup
	}
	return page, nil
}

// checkOutline looks at a page without decoding its records: a newer format may have any shape, and a flood of
// records must take no memory.
func checkOutline(line []byte) error {
	var outline struct {
		Format  int
		Records []struct{}
	}
	err := json.Unmarshal(line, &outline)
	switch {
	case outline.Format > store.FormatVersion:
		return domain.ErrInvalid.Errorf("the backup has format version %d and this FeedMe reads up to %d: upgrade it",
			outline.Format, store.FormatVersion)
	case err == nil && outline.Format < 1:
		return domain.ErrInvalid.Errorf("this is not a backup that feedme backup made")
	case err != nil || len(outline.Records) > maxPageRecords:
		return errBadBackup
	}
	return nil
}
