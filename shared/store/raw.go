package store

import (
	"context"
	"maps"
	"slices"

	"github.com/fxamacker/cbor/v2"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// This file serves package backup, which handles the table's items as they are.

// Scan returns up to limit items after a key, from one partition or, if that is empty, from all. Next is zero
// after the last of them.
func (s *Store) Scan(
	ctx context.Context, partition string, after table.Key, limit int,
) (items []table.Item, next table.Key, err error) {
	if partition == "" {
		return s.table.Scan(ctx, after, limit)
	}
	span := table.Range{Partition: partition, After: after.Sort, Limit: limit, Consistency: table.Strong}
	items, err = s.table.Query(ctx, span)
	if len(items) == limit {
		next = items[limit-1].Key
	}
	return items, next, err
}

// Decode returns the record that an item holds.
func Decode[T any](item table.Item) (T, error) {
	record, err := decode[T](item)
	return record.Value, err
}

// Encode returns the item that holds a record under a key.
func Encode[T any](k table.Key, record T) table.Item { return put(k, record).Item }

// WithoutFields returns an item whose record lacks the fields with the given tags. It keeps all the others, even
// those of an older format that the record's type no longer has.
func WithoutFields(item table.Item, tags ...string) (table.Item, error) {
	fields, err := Decode[map[string]cbor.RawMessage](item)
	if err != nil {
		return table.Item{}, err
	}
	for _, tag := range tags {
		delete(fields, tag)
	}
	return Encode(item.Key, fields), nil
}

// JobsPartition has the filed jobs, each a domain.Job.
func JobsPartition() string { return jobList }

// AllJobs returns every filed job, whenever it is due.
func (s *Store) AllJobs(ctx context.Context) ([]domain.Job, error) {
	return list[domain.Job](ctx, s, whole(jobList))
}

// MailboxPartition has what waits for a desktop.
func MailboxPartition(ref domain.OutboxRef) string { return mailbox(ref) }

// PendingPartition has the deliveries that wait in an outbox.
func PendingPartition(ref domain.OutboxRef) string { return pending(ref) }

// RosterPartition has one record, a map from the ids of a team's users to their names.
func RosterPartition(team string) string { return rosterKey(team).Partition }

// RestorePartition has a Restoration, if a restore was ever begun.
func RestorePartition() string { return restoreKey.Partition }

// Setup is who follows what.
type Setup struct {
	Teams         []domain.Team
	Users         []domain.User
	Sources       []domain.Source
	Subscriptions []domain.Subscription
	Tokens        []domain.Token
}

// Items returns a set-up's records together with those that repeat them: the list of teams, followers, rosters,
// slots and moves. Written in this order, they let no alert in before the subscriptions are there, and nobody
// sign in before the rest.
func (s Setup) Items() []table.Item {
	var writes []table.Write
	for _, team := range s.Teams {
		writes = append(writes, put(teamKey(team.ID), team), put(in(teamList, team.ID), team.ID))
	}
	for _, sub := range s.Subscriptions {
		writes = append(writes, saveSubscription(table.Always, sub)...)
	}
	rosters := map[string]roster{}
	for _, user := range s.Users {
		if rosters[user.Team] == nil {
			rosters[user.Team] = roster{}
		}
		rosters[user.Team][user.ID] = user.Name
		writes = append(writes, put(userKey(user.Team, user.ID), user))
	}
	for team, names := range rosters {
		writes = append(writes, put(rosterKey(team), names))
	}
	indexes := map[table.Key]table.Write{} // by key, since feeds may share an entry in the list of intervals
	for _, source := range s.Sources {
		writes = append(writes, put(sourceKey(source.Team, source.ID), source))
		for _, w := range reindex(domain.Source{}, source) {
			indexes[w.Key] = w
		}
	}
	for _, token := range s.Tokens {
		writes = append(writes, expiring(put(tokenKey(token.Team, token.ID), token), token.Expires))
	}
	return itemsOf(slices.AppendSeq(writes, maps.Values(indexes)))
}

// TallyItems returns the items that hold a team's tallies.
func TallyItems(team string, tallies domain.Tallies) []table.Item {
	var items []table.Item
	for name, tally := range tallies {
		items = append(items, table.Item{Key: tallyKey(team, name), Version: newVersion(), Counters: tally})
	}
	return items
}

// JobItems returns the items that hold filed jobs.
func JobItems(jobs []domain.Job) []table.Item { return itemsOf(filings(jobs)) }

func itemsOf(writes []table.Write) []table.Item {
	items := make([]table.Item, len(writes))
	for i, w := range writes {
		items[i] = w.Item
	}
	return items
}
