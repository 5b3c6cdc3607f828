package simulation

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
)

// A fault is what happens to one call. The empty one lets it through.
type fault string

const (
	failBefore fault = "fail-before"
	failAfter  fault = "fail-after"
	// failMidway makes only some of a batch of writes or messages.
	failMidway fault = "fail-midway"
	// A crash ends one step, as on Lambda. Its leases stay.
	crashBefore fault = "crash-before"
	crashAfter  fault = "crash-after"
	// restart kills the whole process just after the call, with its queues, and starts it again.
	restart fault = "restart"
	// contend refuses this write of the step and its next few, which is enough to queue a rating.
	contend fault = "contend"
	// stall holds the call up until any lease has run out.
	stall fault = "stall"
	// lose drops the messages of a send that seems to succeed.
	lose fault = "lose"
	// refuse has a destination answer 400, as a proxy in front of it may.
	refuse fault = "refuse"
)

var everyFault = []fault{failBefore, failAfter, failMidway, crashBefore, crashAfter, restart, contend, stall, lose, refuse}

var errInjected = errors.New("an injected fault")

func (f fault) takesEffect() bool { return f != failBefore && f != crashBefore && f != contend }

// fits reports whether the fault can happen to a call.
func (f fault) fits(c *call) bool {
	switch f {
	case lose:
		return strings.HasPrefix(c.what, "send ")
	case refuse:
		return strings.HasPrefix(c.what, "POST ")
	}
	return true
}

// disturbs reports whether the fault may keep a step from recording what it has sent.
func (f fault) disturbs() bool { return f != "" && f != lose && f != refuse }

// A plan picks the fault for a call. Writes numbers the calls so far that change something.
type plan func(c *call, writes int) fault

func noFaults(*call, int) fault { return "" }

// once puts a fault on the nth table write, queue send or webhook.
func once(f fault, n int) plan {
	return func(c *call, writes int) fault {
		if c.changes && writes == n && f.fits(c) {
			return f
		}
		return ""
	}
}

// storm puts faults of any kind on any calls, reads included, and then dies down.
func storm(seed uint64) plan {
	random := rand.New(rand.NewPCG(seed, 1))
	left, oneIn := 2+random.IntN(24), 2+random.IntN(12)
	return func(c *call, _ int) fault {
		if left == 0 || random.IntN(oneIn) > 0 || !c.changes && random.IntN(4) > 0 {
			return ""
		}
		left--
		fitting := slices.DeleteFunc(slices.Clone(everyFault), func(f fault) bool { return !f.fits(c) })
		if last := fitting[len(fitting)-1]; !last.disturbs() && random.IntN(3) == 0 {
			return last // few calls can be lost or refused, so those faults get more than their share
		}
		return fitting[random.IntN(len(fitting))]
	}
}
