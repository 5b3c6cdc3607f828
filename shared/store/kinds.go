package store

import (
	"strings"

	"feedme/shared/store/table"
)

// Kind says whose a kind of record is, and what a backup does with it.
type Kind struct {
	Owner  Owner
	Backup Treatment
	// SortedByAlert says that the sort key is an alert's id. A backup leaves such a record out with its alert.
	SortedByAlert bool
}

// Owner is what the id after the kind in a partition stands for. A backup leaves out the records of an owner
// that it does not have.
type Owner int

// The owners.
const (
	// OfTeam is for a partition with no such id, or with one that is none of the others.
	OfTeam Owner = iota
	OfUser
	OfDestination
	OfAlert
)

// Treatment is what a backup does with a kind of record.
type Treatment int

// The treatments.
const (
	// Copied is for most records.
	Copied Treatment = iota
	// CopiedFirst is for who follows what, and which entries were seen.
	CopiedFirst
	// CopiedByName is for partitions that a backup asks for one by one, at a moment that it chooses.
	CopiedByName
	// Rebuilt is for what repeats other records. A backup makes it anew from those.
	Rebuilt
	// NotCopied is for what describes one deployment, or what is made again when it is missed.
	NotCopied
)

// kinds has every kind of record, by the word that follows the team in its partition. A test fails on a kind
// that is missing here.
var kinds = map[string]Kind{
	// In the directory.
	"due":       {Backup: Rebuilt},
	"erasing":   {Backup: NotCopied},
	"flash":     {Backup: NotCopied},
	"format":    {Backup: NotCopied},
	"intervals": {Backup: Rebuilt},
	"jobs":      {Backup: CopiedByName},
	"restore":   {Backup: NotCopied},
	"schedule":  {Backup: NotCopied},
	"teams":     {Backup: Rebuilt},
	"upgrade":   {Backup: NotCopied},

	// People.
	"audit":  {},
	"lists":  {Owner: OfUser},
	"roster": {Backup: Rebuilt},
	"team":   {Backup: CopiedFirst},
	"tokens": {Backup: CopiedFirst},
	"users":  {Backup: CopiedFirst},

	// Sources.
	"followers":     {Backup: Rebuilt},
	"moved":         {Backup: Rebuilt},
	"refused":       {Backup: NotCopied},
	"seen":          {Backup: CopiedFirst},
	"sources":       {Backup: CopiedFirst},
	"subscriptions": {Owner: OfUser, Backup: CopiedFirst},
	"window":        {Backup: CopiedFirst},

	// Feed readers.
	"entries":  {Owner: OfUser, Backup: CopiedFirst},
	"progress": {Owner: OfUser, Backup: CopiedFirst},
	"reader":   {Owner: OfUser, Backup: CopiedFirst},

	// Alerts.
	"alert":      {Owner: OfAlert},
	"bylink":     {SortedByAlert: true},
	"bysource":   {SortedByAlert: true},
	"days":       {},
	"decisions":  {Owner: OfUser, SortedByAlert: true},
	"indexing":   {Owner: OfUser},
	"reading":    {Owner: OfAlert},
	"recent":     {},
	"signatures": {Backup: NotCopied}, // format 1 had this in place of "recent"; it expires with the history
	"sketches":   {Backup: NotCopied},
	"story":      {}, // the index of copies
	"tellings":   {Owner: OfUser},
	"text":       {Owner: OfAlert},

	// Delivery.
	"alarms":     {Owner: OfDestination},
	"bundles":    {Owner: OfDestination},
	"checkins":   {Owner: OfDestination},
	"deliveries": {Owner: OfDestination},
	"mailbox":    {Owner: OfDestination, Backup: CopiedByName},
	"outbox":     {Owner: OfDestination},
	"pending":    {Owner: OfDestination, Backup: CopiedByName},

	// Learning.
	"examples": {Owner: OfUser},
	"fits":     {},
	"vector":   {Owner: OfAlert, Backup: NotCopied},
	"vectors":  {Owner: OfUser, Backup: NotCopied},
	"model":    {Owner: OfUser}, // the team's has no id
	"ratings":  {Owner: OfUser},
	"tally":    {Backup: Rebuilt},
	"tastes":   {Backup: NotCopied}, // each member's next fit makes theirs again
}

// address is a partition taken apart: its team or the directory, its kind of record, and whose it is.
type address struct{ team, kind, owner string }

func addressOf(k table.Key) address {
	team, rest, _ := strings.Cut(k.Partition, "/")
	kind, owner, _ := strings.Cut(rest, "/")
	return address{team: team, kind: kind, owner: owner}
}

// Description is what an item's key tells about it.
type Description struct {
	Team string
	// KindName is the word that names the kind, such as "ratings".
	KindName string
	Kind     Kind
	// OwnerID is the rest of the partition, if there is any.
	OwnerID string
}

// Describe takes a key apart. A team's record of an unknown kind is described as Copied, so that it is not lost.
func Describe(k table.Key) Description {
	a := addressOf(k)
	kind, known := kinds[a.kind]
	if !known && a.team == directory {
		kind.Backup = NotCopied
	}
	return Description{Team: a.team, KindName: a.kind, Kind: kind, OwnerID: a.owner}
}
