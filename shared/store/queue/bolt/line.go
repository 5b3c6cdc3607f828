package bolt

import (
	"cmp"
	"container/heap"
)

// entry is a message without its body, which stays in the file.
type entry struct {
	id       uint64
	due      int64 // Unix nanoseconds, or zero for at once
	failures int64
	group    string
}

// line orders one queue's messages in memory.
type line struct {
	ready   []entry
	delayed byDue
	// behind has a key for each group with a message ready, delayed or running: the rest wait here.
	behind           map[string][]entry
	waiting, running int
	usage            Usage
	// wake rouses one worker, who passes it on if there is more to do.
	wake chan struct{}
}

func newLine() *line { return &line{behind: map[string][]entry{}, wake: make(chan struct{}, 1)} }

func (l *line) add(e entry) {
	l.waiting++
	if e.group != "" {
		if rest, busy := l.behind[e.group]; busy {
			l.behind[e.group] = append(rest, e)
			return
		}
		l.behind[e.group] = nil
	}
	l.offer(e)
}

func (l *line) offer(e entry) {
	if e.due == 0 {
		l.ready = append(l.ready, e)
	} else {
		heap.Push(&l.delayed, e)
	}
	l.signal()
}

func (l *line) signal() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *line) take(now int64) (entry, bool) {
	for len(l.delayed) > 0 && l.delayed[0].due <= now {
		l.ready = append(l.ready, heap.Pop(&l.delayed).(entry))
	}
	if len(l.ready) == 0 {
		return entry{}, false
	}
	e := l.ready[0]
	l.ready = l.ready[1:]
	l.waiting--
	l.running++
	return e, true
}

// retry puts a running message back. Its group goes on waiting for it.
func (l *line) retry(e entry) {
	l.running--
	l.waiting++
	l.offer(e)
}

// finish forgets a running message and lets the next of its group go.
func (l *line) finish(e entry) {
	l.running--
	if rest := l.behind[e.group]; len(rest) > 0 {
		l.behind[e.group] = rest[1:]
		l.offer(rest[0])
	} else {
		delete(l.behind, e.group)
	}
}

// nextDue is when take will next succeed, if nothing else happens.
func (l *line) nextDue(now int64) (int64, bool) {
	switch {
	case len(l.ready) > 0:
		return now, true
	case len(l.delayed) > 0:
		return max(now, l.delayed[0].due), true
	default:
		return 0, false
	}
}

// byDue implements heap.Interface.
type byDue []entry

func (h byDue) Len() int      { return len(h) }
func (h byDue) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h byDue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].due, h[j].due), cmp.Compare(h[i].id, h[j].id)) < 0
}
func (h *byDue) Push(e any) { *h = append(*h, e.(entry)) }
func (h *byDue) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
