package history

import (
	"slices"

	"feedme/shared/domain"
)

// plainDeciders give reasons that name nothing of a private feed. Any other may: a rule's reason quotes its condition,
// and a duplicate's names the source that came first.
var plainDeciders = []domain.Decider{
	domain.ByModel, domain.ByWarmUp, domain.BySpotCheck, domain.BySecondLook, domain.ByShadow, domain.ByUnfiltered,
	domain.ByOperational, domain.ByMute, domain.ByBacklog, domain.ByIncident,
}

// forGuest returns an item of an open channel without what only its managers may see.
func forGuest(item domain.Item) domain.Item {
	switch {
	case slices.Contains(plainDeciders, item.Reason.By):
	case item.Reason.By == domain.ByRule:
		item.Reason.Text = "One of the channel's rules decided this."
	case item.Verdict == domain.Duplicate:
		item.Reason.Text = "The channel had this article already."
	default:
		item.Reason.Text = "The channel's managers can see why."
	}
	item.DuplicateOf = ""
	for i, delivery := range item.Deliveries {
		// The full text quotes the destination's answer.
		if delivery.State == domain.StageFailing || delivery.State == domain.StageFailed {
			item.Deliveries[i].Text = delivery.Name + " has not taken it."
		}
	}
	return item
}
