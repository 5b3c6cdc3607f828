// Package store keeps FeedMe's records in a table. It is the only package that knows keys and encodings.
//
// There is a file for each subject, with the keys of its records at the top; teams.go is a short example. They
// are built on records.go, which reads and writes typed records, and retry.go, which repeats work that met another
// writer. kinds.go lists every kind of record. The table itself is the interface in package table, with adapters
// for DynamoDB and for a local file.
//
// A missing record is domain.ErrNotFound where one was asked for, and left out where many were.
// Every partition starts with its team, except those of the directory, which start with "*".
package store

import (
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"feedme/shared/store/table"
)

// Store reads and writes records. It is safe for concurrent use.
type Store struct {
	table table.Table
	now   func() time.Time
	// migratedUntil is the Unix time until which Migrated answers without reading the table.
	migratedUntil atomic.Int64
	// recentMerges has a *recentMerges for each team whose runs have overlapped.
	recentMerges sync.Map
}

// New returns a store over t.
func New(t table.Table, now func() time.Time) *Store { return &Store{table: t, now: now} }

const directory = "*"

func partition(parts ...string) string { return strings.Join(parts, "/") }

// one is the key of an item that has a partition to itself.
func one(parts ...string) table.Key { return table.Key{Partition: partition(parts...), Sort: "-"} }

// in is the key of one item among those of a partition.
func in(partition, sort string) table.Key { return table.Key{Partition: partition, Sort: sort} }
