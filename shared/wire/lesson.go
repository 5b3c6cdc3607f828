package wire

import "strings"

// TeachGoal is how many ratings make a good start.
const TeachGoal = 30

// SkipList makes a [TeachQuery]'s Skip from ids in the order that they were skipped. To keep the address short it
// takes only the latest, so an alert that was skipped long before may be asked about again.
func SkipList(ids []string) string {
	const most = 80
	return strings.Join(ids[max(len(ids)-most, 0):], ",")
}
