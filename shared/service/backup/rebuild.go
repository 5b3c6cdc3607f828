package backup

import (
	"feedme/shared/domain"
	"feedme/shared/filter/tally"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

// teamTallies are sums of ratings, by team.
type teamTallies map[string]domain.Tallies

func (t teamTallies) add(team string, rating domain.Rating) {
	if t[team] == nil {
		t[team] = domain.Tallies{}
	}
	tally.Apply(t[team], rating, 1)
}

func (s *snapshot) rebuildTallies() []table.Item {
	var items []table.Item
	for team, tallies := range s.tallies {
		items = append(items, store.TallyItems(team, tallies)...)
	}
	return items
}

// rebuildSetup leaves out whatever lacks its team, user or source, and the feeds that nobody follows.
func (s *snapshot) rebuildSetup() []table.Item {
	kept := store.Setup{Teams: s.setup.Teams}
	for _, user := range s.setup.Users {
		if s.users[ownerKey{user.Team, user.ID}] {
			kept.Users = append(kept.Users, user)
		}
	}
	followed := map[ownerKey]bool{}
	for _, sub := range s.setup.Subscriptions {
		if s.users[ownerKey{sub.Team, sub.User}] {
			followed[ownerKey{sub.Team, sub.Source}] = true
		}
	}
	sources := map[ownerKey]bool{}
	for _, source := range s.setup.Sources {
		key := ownerKey{source.Team, source.ID}
		if s.teams[source.Team] && (source.Kind != domain.Feed || followed[key]) {
			sources[key] = true
			kept.Sources = append(kept.Sources, source)
		}
	}
	for _, sub := range s.setup.Subscriptions {
		if s.users[ownerKey{sub.Team, sub.User}] && sources[ownerKey{sub.Team, sub.Source}] {
			kept.Subscriptions = append(kept.Subscriptions, sub)
		}
	}
	for _, token := range s.setup.Tokens {
		if owner := (ownerKey{token.Team, token.Owner}); s.users[owner] || sources[owner] {
			kept.Tokens = append(kept.Tokens, token)
		}
	}
	return kept.Items()
}

// rebuildJobs makes what was in the queues due at once, so that the schedule step sends it. Each outbox
// also gets a wake, since its own may have been filed after the jobs were read.
func (s *snapshot) rebuildJobs() []table.Item {
	var jobs []domain.Job
	for _, job := range s.jobs {
		if job.Sends > 0 {
			job.ID = store.JobID(s.cut)
			job.Sends = 0
		}
		jobs = append(jobs, job)
	}
	for _, box := range s.outboxes {
		wake := domain.Wake{OutboxRef: box.ref}
		jobs = append(jobs, domain.Job{ID: store.JobID(s.cut), Wake: &wake})
	}
	return store.JobItems(jobs)
}
