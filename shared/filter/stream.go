package filter

import (
	"cmp"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
)

const (
	// StreamSize is how many of a user's alerts stand for the alerts to come.
	StreamSize = 300
	// streamSpan is the least time that they are drawn from, so that one feed's burst cannot crowd out the others.
	streamSpan = 24 * time.Hour

	// These bound the reading of a history that is very busy or mostly decided by rules, and of a large import.
	maxNewRead = 3 * StreamSize
	maxRead    = 20_000
)

// Stream is a sample of a user's decisions that stands for the alerts to come. Thresholds are set on it, and Teach
// asks about it. It has only decisions that the model scored, rated or not.
type Stream struct {
	// Decisions has the new alerts, newest first, and then any backlog.
	Decisions []domain.Decision
	// DrawnFrom is how many decisions the sample was drawn from.
	DrawnFrom int
	// Full is set if more new alerts would not make the sample larger.
	Full bool
}

// SampleStream draws the stream from a user's latest decisions, newest first. It reports whether those were enough:
// if not, and the user has older ones, it should be called again with them too.
//
// Backlog only fills the room that new alerts leave, since the feeds' archives are unlike a day of their news.
func SampleStream(latest []domain.Decision) (stream Stream, enough bool) {
	var fresh, backlog []domain.Decision
	newRead := 0
	for i, d := range latest {
		switch {
		case d.Assessment == nil:
		case d.Verdict == domain.Backlog:
			backlog = append(backlog, d)
		default:
			fresh = append(fresh, d)
		}
		if d.Verdict != domain.Backlog {
			newRead++
		}
		enough = i+1 == maxRead || newRead == maxNewRead || len(fresh) >= StreamSize && spanOf(fresh) >= streamSpan
		if enough {
			break
		}
	}

	stream.DrawnFrom = len(fresh)
	stream.Decisions = sampleAtRandom(fresh, StreamSize)
	if room := StreamSize - len(stream.Decisions); room > 0 {
		stream.DrawnFrom += len(backlog)
		stream.Decisions = append(stream.Decisions, sampleBySource(backlog, room)...)
	}
	stream.Full = enough || len(stream.Decisions) == StreamSize
	return stream, enough
}

// spanOf is the time between the arrivals of the first and the last of some decisions.
func spanOf(newestFirst []domain.Decision) time.Duration {
	oldest := newestFirst[len(newestFirst)-1]
	return domain.Arrival(newestFirst[0].Alert).Sub(domain.Arrival(oldest.Alert))
}

// sampleAtRandom keeps up to n decisions, in their order. It goes by the hash of each alert's id, so the sample changes
// little from one fit to the next.
func sampleAtRandom(decisions []domain.Decision, n int) []domain.Decision {
	if len(decisions) <= n {
		return decisions
	}
	sample := slices.Clone(decisions)
	slices.SortFunc(sample, func(a, b domain.Decision) int {
		return cmp.Compare(feature.Hash(a.Alert), feature.Hash(b.Alert))
	})
	sample = sample[:n]
	slices.SortFunc(sample, func(a, b domain.Decision) int { return cmp.Compare(b.Alert, a.Alert) })
	return sample
}

// sampleBySource keeps up to n decisions: every source's newest, then every source's second newest, and so on. How
// long a feed's archive is says nothing of how much it will send, and neither does the order in which feeds were polled.
func sampleBySource(newestFirst []domain.Decision, n int) []domain.Decision {
	var rounds [][]domain.Decision
	listed := map[string]int{}
	for _, d := range newestFirst {
		round := listed[d.Source]
		listed[d.Source]++
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], d)
	}
	var sample []domain.Decision
	for _, round := range rounds {
		if len(sample) == n {
			break
		}
		sample = append(sample, sampleAtRandom(round, n-len(sample))...)
	}
	return sample
}
