// Package filter turns ratings into verdicts. It is pure computation: callers read and write the records, and pass
// the time. docs/filter.md explains the method.
//
// A score has two parts. Package taste compares an alert with what the user has rated, imported or stated, and
// works from the first few ratings, helped by teammates' tastes.
// The papers' models work from the counts of the whole team (package tally), and
// a Gaussian combines them (evidence.go, combiner.go). How much each part counts is learned (blend.go). An alert is
// held if its score is under a threshold, which comes from the user's miss budget and a sample of their alerts
// (threshold.go, stream.go).
//
// To decide an alert (start at [Scorer.Decide]):
//
//	item := filter.Parse(alert)
//	item.SetVector(vector)                  // if some reader's model UsesMeaning
//	names := item.TallyNames(userIDs...)
//	team.Tallies = read(names)
//	team.Features = tally.FeaturesOf(team.Tallies, names)
//	add(team.Tallies, read(item.PeerTallyNames(team.Features)))
//	scorer := item.Weigh(team)
//	reading := scorer.Read()                // stored with the alert
//	outcome, err := scorer.Decide(reading, reader, now) // for each user; deliver on an error
//	team.Recent.Add(item.Trace(now), usersWhoWereSentIt)
//
// To rate, in one transaction that is conditional on the previous rating (start at [Vote.Rating]):
//
//	vote := filter.Vote{User: id, Alert: alert, Decision: decision, Previous: previous, ...}
//	rating := vote.Rating(read(vote.TallyNames()))
//	add(tally.Change(previous, rating))
//
// To train, call [FitTeam] when [TeamDue] says so, [FitUser] when [Freshness] does, and [FitTrend] after every
// rating. To report, see [Profile], [NewOutlook] and [MeasureMisses].
package filter
