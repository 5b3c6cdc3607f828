package store

import (
	"maps"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

func (s *snapshot) rebuildTallies() (items []table.Item) {
	for team, tallies := range s.tallies {
		for name, tally := range tallies {
			items = append(items, table.Item{Key: tallyKey(team, name), Version: newVersion(), Counters: tally})
		}
	}
	return items
}

// rebuildSetup leaves out whatever lacks its team, user or source. Its order lets no alert in before the
// subscriptions are there, and no user before the rest.
func (s *snapshot) rebuildSetup() []table.Item {
	var writes []table.Write
	for id, team := range s.teams {
		writes = append(writes, put(teamKey(id), team), put(in(teamList, id), id))
	}
	followed := map[owned]bool{}
	for _, sub := range s.subscriptions {
		if source := (owned{sub.Team, sub.Source}); s.hasUser(sub.Team, sub.User) && s.sources[source].ID != "" {
			followed[source] = true
			writes = append(writes, saveSubscription(table.Always, sub)...)
		}
	}
	rosters := map[string]roster{}
	for k, user := range s.users {
		if rosters[k.team] == nil {
			rosters[k.team] = roster{}
		}
		rosters[k.team][k.id] = user.Name
		writes = append(writes, put(userKey(k.team, k.id), user))
	}
	for team, names := range rosters {
		writes = append(writes, put(rosterKey(team), names))
	}
	maps.DeleteFunc(s.sources, func(k owned, source domain.Source) bool {
		return s.teams[k.team].ID == "" || source.Kind == domain.Feed && !followed[k]
	})
	slots := map[table.Key]table.Write{} // feeds may share an entry in the list of intervals
	for k, source := range s.sources {
		writes = append(writes, put(sourceKey(k.team, k.id), source))
		for _, w := range reindex(domain.Source{}, source) {
			slots[w.Key] = w
		}
	}
	for _, token := range s.tokens {
		if s.hasUser(token.Team, token.Owner) || s.sources[owned{token.Team, token.Owner}].ID != "" {
			writes = append(writes, expiring(put(tokenKey(token.Team, token.ID), token), token.Expires))
		}
	}
	return itemsOf(slices.AppendSeq(writes, maps.Values(slots)))
}

// rebuildJobs makes what was in the queues due at once, so that the schedule step sends it. Wakes are
// the only work that must not be lost and is not always filed, so each outbox gets one.
func (s *snapshot) rebuildJobs() []table.Item {
	var jobs []domain.Job
	for _, job := range s.jobs {
		if job.Sends > 0 {
			job.ID, job.Sends = JobID(s.cut), 0
		}
		jobs = append(jobs, job)
	}
	for _, box := range s.outboxes {
		wake := domain.Wake{OutboxRef: box.ref, Request: domain.Request{From: box.firstPending, Rescan: true}}
		jobs = append(jobs, domain.Job{ID: JobID(s.cut), Wake: &wake})
	}
	return itemsOf(filings(jobs))
}

func itemsOf(writes []table.Write) []table.Item {
	items := make([]table.Item, len(writes))
	for i, w := range writes {
		items[i] = w.Item
	}
	return items
}

// pager cuts a backup into pages.
type pager struct {
	page  BackupPage
	load  pageLoad
	write func(BackupPage) error
}

func (p *pager) add(items ...table.Item) error {
	for _, item := range items {
		if !p.load.admit(item) {
			if err := p.flush(); err != nil {
				return err
			}
			p.load.admit(item)
		}
		p.page.Records = append(p.page.Records, recordOf(item))
	}
	return nil
}

func (p *pager) flush() error {
	err := p.write(p.page)
	p.page.Number++
	p.page.Records, p.load = nil, pageLoad{}
	return err
}
