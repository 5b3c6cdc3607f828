package outbox

import (
	"cmp"
	"hash/crc32"
	"slices"

	"feedme/shared/domain"
)

// The tiers of a list, from its top.
const (
	firingTier = iota
	urgentTier
	// resolvedTier has good news that is urgent.
	resolvedTier
	ordinaryTier
)

func tierOf(d domain.Delivery) int {
	switch {
	case d.Alarm != "" && !d.Resolved:
		return firingTier
	case !isUrgent(d):
		return ordinaryTier
	case d.Resolved:
		return resolvedTier
	}
	return urgentTier
}

// byRank orders deliveries for a list: by tier, and then by what the user is likeliest to want.
func byRank(a, b domain.Delivery) int {
	return cmp.Or(cmp.Compare(tierOf(a), tierOf(b)), cmp.Compare(b.Score, a.Score))
}

// A list has a spot check among each ten of its alerts, and a short list has at most one in five.
const (
	spotCheckEvery     = 10
	spotCheckMostOften = 5
)

// ranked returns deliveries in the order of a list whose message shows the first few.
//
// A spot check scores low by design, so by score it would always be last, and never be rated. It gets a place
// among the others instead. Chance picks the place, so that the reader cannot tell it, and picks which spot
// checks come first, so that they remain a fair sample of what the filter holds.
func ranked(deliveries []domain.Delivery, shown int) []domain.Delivery {
	chance := func(d domain.Delivery) int { return int(crc32.ChecksumIEEE([]byte(d.Alert)) >> 1) }
	checks := those(deliveries, func(d domain.Delivery) bool { return d.SpotCheck })
	slices.SortStableFunc(checks, func(a, b domain.Delivery) int { return cmp.Compare(chance(a), chance(b)) })
	others := those(deliveries, func(d domain.Delivery) bool { return !d.SpotCheck })
	slices.SortStableFunc(others, byRank)

	list := those(others, func(d domain.Delivery) bool { return tierOf(d) != ordinaryTier })
	others = others[len(list):]
	every := min(max(shown-len(list), spotCheckMostOften), spotCheckEvery)
	for _, check := range checks {
		block := others[:min(every-1, len(others))]
		others = others[len(block):]
		before := 0
		if len(block) > 0 { // the best of the block stays on top
			before = 1 + chance(check)%len(block)
		}
		list = append(list, block[:before]...)
		list = append(list, check)
		list = append(list, block[before:]...)
	}
	return append(list, others...)
}
