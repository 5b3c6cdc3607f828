package simulation

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"testing/synctest"
	"time"
)

// An actor is one run of a step, or one request. It moves only when the scheduler answers its calls.
type actor struct {
	id   int
	name string
	// ended runs in the scheduler. A dead actor ends with an error, whatever it returns.
	ended func(error)
	err   error
	done  bool
	dead  bool
	// disturbed is set by a fault that may keep the actor from recording what it sent.
	disturbed bool
	contended int
}

// A call is an actor waiting at the table, a queue or the network.
type call struct {
	*actor
	what    string
	changes bool
	// stalled is when a call that is held up goes on.
	stalled time.Time
	answer  chan fault
}

// A task is an actor that is yet to start.
type task struct {
	due   time.Time
	ready func() bool
	start func()
	// message is set if the task is to handle one.
	message *message
}

type actorKey struct{}

// gate waits for the scheduler. A call that is no actor's is the test's own, and goes straight through.
func (w *world) gate(ctx context.Context, changes bool, what string) (*actor, fault) {
	a, ok := ctx.Value(actorKey{}).(*actor)
	if !ok {
		return nil, ""
	}
	c := &call{actor: a, what: what, changes: changes, answer: make(chan fault)}
	w.mu.Lock()
	w.calls = append(w.calls, c)
	w.mu.Unlock()
	return a, <-c.answer
}

func (w *world) spawn(name string, run func(context.Context) error, ended func(error)) {
	w.spawned++
	a := &actor{id: w.spawned, name: name, ended: ended}
	w.actors = append(w.actors, a)
	go func() {
		err := run(context.WithValue(w.t.Context(), actorKey{}, a))
		w.mu.Lock()
		defer w.mu.Unlock()
		a.err, a.done = err, true
	}()
}

// gather waits until every actor has ended or is at a gate.
func (w *world) gather() {
	synctest.Wait()
	asleep := func(a *actor) bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		return !a.done && !slices.ContainsFunc(w.calls, func(c *call) bool { return c.actor == a })
	}
	for slices.ContainsFunc(w.actors, asleep) {
		time.Sleep(time.Second) // the bubble's own time, which only ends the pauses between retries
		synctest.Wait()
	}
	for _, a := range slices.Clone(w.actors) {
		if !a.done {
			continue
		}
		w.actors = slices.DeleteFunc(w.actors, func(other *actor) bool { return other == a })
		if a.dead {
			a.err = errInjected
		}
		w.note(a, "ends: %v", a.err)
		a.ended(a.err)
	}
	slices.SortStableFunc(w.calls, func(a, b *call) int { return cmp.Or(a.id-b.id, cmp.Compare(a.what, b.what)) })
}

const (
	overlap  = 4
	maxMoves = 100_000
)

// rest runs until nothing is left to do.
func (w *world) rest() { w.run(365 * 24 * time.Hour) }

// run makes seeded moves, until nothing is left to do or that much time has passed.
func (w *world) run(limit time.Duration) {
	for end := w.now().Add(limit); ; w.moves++ {
		w.gather()
		if w.moves == maxMoves {
			w.violate("the work never ends")
			w.killAll()
		}
		now := w.now()
		calls := slices.DeleteFunc(slices.Clone(w.calls), func(c *call) bool { return c.stalled.After(now) && !c.dead })
		tasks := slices.DeleteFunc(slices.Clone(w.tasks), func(t *task) bool {
			return t.due.After(now) || !t.ready() || len(w.actors) >= overlap || w.moves >= maxMoves
		})
		if len(calls)+len(tasks) == 0 {
			if w.moves >= maxMoves || !w.wait(end) {
				return
			}
			continue
		}
		w.clock.Add(int64(time.Millisecond))
		// An actor that keeps its turn for a while gets far ahead of another, as happens under load.
		i := slices.IndexFunc(calls, func(c *call) bool { return c.actor == w.last })
		if i < 0 || w.random.IntN(3) == 0 {
			i = w.random.IntN(len(calls) + len(tasks))
		}
		if i < len(calls) {
			w.answer(calls[i])
		} else {
			chosen := tasks[i-len(calls)]
			w.tasks = slices.DeleteFunc(w.tasks, func(t *task) bool { return t == chosen })
			chosen.start()
		}
	}
}

// wait moves the clock to the next thing that is due before the end, and reports whether there is one.
func (w *world) wait(end time.Time) bool {
	next := end
	consider := func(t time.Time) {
		if t.After(w.now()) && (t.Before(next) || !next.After(w.now())) {
			next = t
		}
	}
	for _, c := range w.calls {
		consider(c.stalled)
	}
	for _, t := range w.tasks {
		if t.due.Before(end) {
			consider(t.due)
		}
	}
	// The schedule step runs each minute. To save time, it does so here only if a job is due.
	minute := func(i int) time.Time { return w.now().Truncate(time.Minute).Add(time.Duration(i+1) * time.Minute) }
	if !minute(0).After(next) && w.jobDue(next) {
		if tick := minute(sort.Search(int(next.Sub(minute(0)).Minutes())+1, func(i int) bool { return w.jobDue(minute(i)) })); !tick.After(next) {
			w.clock.Store(tick.UnixNano())
			w.schedule()
			return true
		}
	}
	if next.Equal(end) && len(w.calls) == 0 {
		return false
	}
	w.clock.Store(next.UnixNano())
	return true
}

func (w *world) jobDue(by time.Time) bool {
	return len(must(w.store.Jobs(w.t.Context(), by, "", 1))) > 0
}

func (w *world) schedule() { w.spawn("schedule", w.pipeline.Schedule, func(error) {}) }

// answer lets a call go on, with the fault that the plan has for it.
func (w *world) answer(c *call) {
	var f fault
	switch {
	case c.dead:
		f = crashBefore
	case c.contended > 0 && c.changes:
		c.contended--
		f = contend
	case w.armed && c.stalled.IsZero():
		if c.changes {
			w.writes++
		}
		f = w.plan(c, w.writes)
		if f == contend {
			c.contended = 5
		}
	}
	w.last = c.actor
	w.note(c.actor, "%s %s", c.what, f)
	c.disturbed = c.disturbed || f.disturbs()
	switch f {
	case stall:
		c.stalled = w.now().Add(90 * time.Second)
		return
	case crashBefore, crashAfter:
		c.dead = true
	}
	w.calls = slices.DeleteFunc(w.calls, func(other *call) bool { return other == c })
	c.answer <- f
	if f == restart {
		synctest.Wait()
		w.killAll()
		w.emptyQueues()
		w.start()
	}
}

func (w *world) killAll() {
	for _, a := range w.actors {
		a.dead, a.disturbed = true, true
	}
}

func (w *world) note(a *actor, format string, args ...any) {
	if w.armed && w.trace != nil {
		fmt.Fprintf(w.trace, "%s %3d %-9s %s\n", w.now().Format("Jan 2 15:04:05.000"), a.id, a.name, fmt.Sprintf(format, args...))
	}
}
