package memory

import (
	"slices"
	"time"

	"feedme/shared/store/queue"
)

// limits says how many of a queue's messages may run at once: in all, of one group and of one lane.
// Urgent messages have as many again, and so do slow ones.
type limits struct{ all, group, lane int }

var limitsOf = map[queue.Name]limits{
	// A poll mostly waits for the network. The fetcher bounds the memory that polls take.
	queue.Poll: {all: 128, group: 16, lane: 16},
	// Deciding uses the processor. A few at once keep it busy while others wait for the disk.
	queue.Classify: {all: 32, group: 8, lane: 4},
	// A waiting goroutine costs little, so there are plenty for a team whose every destination hangs.
	queue.Deliver: {all: 4096, group: 1024, lane: 1024},
	queue.Train:   {all: 4, group: 1, lane: 1},
}

type message struct {
	queue.Message
	id       uint64
	sent     time.Time
	due      time.Time
	failures int
	// lane is set while the message counts against its lane's limit.
	lane *share
}

// line is one queue.
type line struct {
	name queue.Name
	// urgent, ordinary and slow hold the messages that are due.
	urgent   share
	ordinary share
	slow     share
	// delayed holds those that are not, the soonest first.
	delayed []*message
	dead    []*message

	waiting int
	running int
	usage   Usage

	// wake rouses a waiting Receive.
	wake chan struct{}
}

func newLine(name queue.Name) *line {
	return &line{
		name:     name,
		urgent:   share{limit: limitsOf[name].all},
		ordinary: share{limit: limitsOf[name].all},
		slow:     share{limit: limitsOf[name].all},
		wake:     make(chan struct{}, 1),
	}
}

func (l *line) signal() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

// add takes a message that is neither running nor waiting.
func (l *line) add(m *message, now time.Time) {
	l.waiting++
	if m.due.After(now) {
		l.delay(m)
	} else {
		l.offer(m)
	}
	l.signal()
}

func (l *line) delay(m *message) {
	position, _ := slices.BinarySearchFunc(l.delayed, m.due, func(other *message, due time.Time) int {
		if other.due.After(due) {
			return 1
		}
		return -1 // behind those that are due at the same time
	})
	l.delayed = slices.Insert(l.delayed, position, m)
}

// offer puts a message that is due in its lane.
func (l *line) offer(m *message) {
	if lane := m.lane; lane != nil { // it failed, and its group has waited for it
		m.lane = nil
		lane.messages = slices.Insert(lane.messages, 0, m)
		lane.running--
		lane.changed()
		return
	}
	lane := l.laneOf(m)
	lane.messages = append(lane.messages, m)
	lane.changed()
}

func (l *line) laneOf(m *message) *share {
	root := &l.ordinary
	name := m.Lane
	switch {
	case l.name == queue.Train:
		name = "" // a group is one lane, which keeps it in order
	case m.Urgent:
		root = &l.urgent
	case m.Slow:
		root = &l.slow
	}
	most := limitsOf[l.name]
	return root.child(m.Group, most.group).child(name, most.lane)
}

// take starts a message, if one is due and within its limits.
func (l *line) take(now time.Time) (*message, bool) {
	for len(l.delayed) > 0 && !l.delayed[0].due.After(now) {
		l.offer(l.delayed[0])
		l.delayed = l.delayed[1:]
	}
	for _, root := range []*share{&l.urgent, &l.ordinary, &l.slow} {
		if root.ready() {
			m := root.start()
			m.lane = l.laneOf(m)
			l.waiting--
			l.running++
			return m, true
		}
	}
	return nil, false
}

// finish forgets a running message.
func (l *line) finish(m *message) {
	l.running--
	m.lane.release()
	m.lane = nil
	l.signal()
}

// retry brings a running message back when it is due. On Train, the rest of its group waits for it.
func (l *line) retry(m *message, now time.Time) {
	if l.name != queue.Train {
		l.finish(m)
		l.add(m, now)
		return
	}
	l.running--
	m.lane.parent.release() // which frees the worker, and leaves the lane taken
	l.add(m, now)
}

// nextDue is when take will next succeed, if nothing else happens.
func (l *line) nextDue(now time.Time) (time.Time, bool) {
	switch {
	case l.urgent.ready() || l.ordinary.ready() || l.slow.ready():
		return now, true
	case len(l.delayed) == 0:
		return time.Time{}, false
	case l.delayed[0].due.Before(now):
		return now, true
	default:
		return l.delayed[0].due, true
	}
}
