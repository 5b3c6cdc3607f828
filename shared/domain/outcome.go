package domain

import "slices"

// Outcome says in a word or two what became of the alert. A kept one is "Delivered" only if every destination
// took it, and just "Kept" if nothing is known of its deliveries.
func (i Item) Outcome() string {
	switch i.Verdict {
	case Hold:
		if i.hasStage(StageCheckIn) {
			return "Held, in a check-in"
		}
		return "Held"
	case Duplicate:
		return "Duplicate"
	case Backlog:
		return "Backlog"
	}
	switch {
	case i.hasStage(StageSent) && (i.Troubled() || i.hasStage(StageWaiting)):
		return "Partly delivered"
	case i.hasStage(StageFailed):
		return "Failed"
	case i.hasStage(StageFailing):
		return "Failing"
	case i.hasStage(StageWaiting):
		return "Waiting"
	case i.hasStage(StageSent):
		return "Delivered"
	case i.hasStage(StageSuperseded):
		return "Superseded"
	case i.hasStage(NoDestination):
		return "Not sent"
	}
	return "Kept"
}

// Troubled reports whether a destination has refused the alert, and has not taken it since.
func (i Item) Troubled() bool { return i.hasStage(StageFailing) || i.hasStage(StageFailed) }

// hasStage reports whether the alert is at a stage for any destination.
func (i Item) hasStage(stage Stage) bool {
	return slices.ContainsFunc(i.Deliveries, func(d DeliveryStatus) bool { return d.State == stage })
}
