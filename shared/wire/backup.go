package wire

// Restored answers a page of a restore.
type Restored struct {
	Next int `json:"next" doc:"The number of the page to send next. Earlier ones are stored."`
}

// MaxBackupPageBytes bounds a page of a backup as JSON.
const MaxBackupPageBytes = 4 << 20
