package domain

import "slices"

// Outcome says in a word or two what became of the alert. A kept one is "Delivered" only if every destination
// took it, and just "Kept" if nothing is known of its deliveries.
func (i Item) Outcome() string {
	switch i.Verdict {
	case Hold:
		if i.reached(StageCheckIn) {
			return "Held, in a check-in"
		}
		return "Held"
	case Duplicate:
		return "Duplicate"
	case Backlog:
		return "Backlog"
	}
	switch {
	case i.reached(StageSent) && (i.Troubled() || i.reached(StageWaiting)):
		return "Partly delivered"
	case i.reached(StageFailed):
		return "Failed"
	case i.reached(StageFailing):
		return "Failing"
	case i.reached(StageWaiting):
		return "Waiting"
	case i.reached(StageSent):
		return "Delivered"
	case i.reached(StageSuperseded):
		return "Superseded"
	case i.reached(NoDestination):
		return "Not sent"
	}
	return "Kept"
}

// Troubled reports whether a destination has refused the alert, and has not taken it since.
func (i Item) Troubled() bool { return i.reached(StageFailing) || i.reached(StageFailed) }

// reached reports whether the alert is at a stage for any destination.
func (i Item) reached(stage Stage) bool {
	return slices.ContainsFunc(i.Deliveries, func(d DeliveryStatus) bool { return d.State == stage })
}
