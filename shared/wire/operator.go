package wire

import "time"

// Resent counts the dead letters that went back to their queue.
type Resent struct {
	Resent int `json:"resent"`
}

// Depth counts a queue's messages. On SQS the counts are approximate.
type Depth struct {
	Queue string `json:"queue"`
	// Waiting includes delayed messages.
	Waiting int `json:"waiting"`
	Running int `json:"running"`
	Dead    int `json:"dead"`
}

// DeadLetter is a message that kept failing.
type DeadLetter struct {
	ID   string    `json:"id"`
	Body string    `json:"body"`
	Sent time.Time `json:"sent"`
}

// Restored answers a page of a restore.
type Restored struct {
	Next int `json:"next" doc:"The number of the page to send next. Earlier ones are stored."`
}

// MaxBackupPageBytes bounds a page of a backup as JSON.
const MaxBackupPageBytes = 4 << 20

// Record is a table item as it travels between deployments and stands in a backup.
type Record struct {
	Partition string           `json:"partition"`
	Sort      string           `json:"sort"`
	Version   int64            `json:"version,omitempty"`
	Data      []byte           `json:"data,omitempty"`
	Counters  map[string]int64 `json:"counters,omitempty"`
	Expires   time.Time        `json:"expires,omitzero" required:"false"`
}

// Part names the records that one scan of the table picks out.
type Part string

// The parts.
const (
	// PartSetup is who follows what, and which entries were seen.
	PartSetup Part = "setup"
	// PartRest is the other records that a backup copies.
	PartRest Part = "rest"
	// PartCounts is the ratings and the tallies.
	PartCounts Part = "counts"
)

// Selection asks for one page of a part of the table, or of one partition.
type Selection struct {
	Part      Part   `query:"part" enum:"setup,rest,counts"`
	Partition string `query:"partition" maxLength:"500" doc:"In place of a part."`
	Cursor    string `query:"cursor" maxLength:"5000" doc:"The next of the page before."`
}

// Excerpt is one page of records. It may be empty and still have a Next.
type Excerpt struct {
	Format       int       `json:"format"`
	OldestFormat int       `json:"oldest_format" doc:"Less than format while the records are being migrated."`
	Now          time.Time `json:"now" doc:"The deployment's time once it had read the page."`
	Records      []Record  `json:"records"`
	Next         string    `json:"next,omitempty"`
}

// BackupPage is one line of a backup, and one request of a restore.
type BackupPage struct {
	Format int `json:"format"`
	// Backup is the same on all pages of a backup, which count from zero.
	Backup  string   `json:"backup"`
	Number  int      `json:"number"`
	Last    bool     `json:"last,omitempty"`
	Records []Record `json:"records"`
}
