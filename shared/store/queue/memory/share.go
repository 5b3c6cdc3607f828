package memory

// A share is one node of the tree by which a queue's workers are divided. The root is the whole queue, its
// children are the groups, and theirs are the lanes, which hold the messages. Each node may have only so
// many messages running beneath it, and its children take turns.
type share struct {
	name   string
	parent *share

	limit   int
	running int

	children map[string]*share
	// turns has the children that could start a message, the one that has waited longest first.
	turns []*share
	// hasTurn is set while this share is among its parent's turns.
	hasTurn bool

	// messages are those of a lane that are due, oldest first.
	messages []*message
}

// child returns the named child, and makes it if need be.
func (s *share) child(name string, limit int) *share {
	if existing, ok := s.children[name]; ok {
		return existing
	}
	if s.children == nil {
		s.children = map[string]*share{}
	}
	s.children[name] = &share{name: name, parent: s, limit: limit}
	return s.children[name]
}

func (s *share) hasWaiting() bool { return len(s.messages) > 0 || len(s.turns) > 0 }

// ready reports whether a message beneath this share may start.
func (s *share) ready() bool { return s.hasWaiting() && s.running < s.limit }

// start takes the message whose turn it is. The share must be ready.
func (s *share) start() *message {
	s.running++
	if len(s.turns) == 0 {
		first := s.messages[0]
		s.messages[0] = nil // or the slice would keep its body alive
		s.messages = s.messages[1:]
		return first
	}
	next := s.turns[0]
	s.turns = s.turns[1:]
	next.hasTurn = false
	started := next.start()
	next.askForTurn()
	return started
}

// askForTurn puts a ready share at the back of its parent's turns.
func (s *share) askForTurn() {
	if s.ready() && !s.hasTurn {
		s.hasTurn = true
		s.parent.turns = append(s.parent.turns, s)
	}
}

// changed updates the tree from this share upwards, and drops the shares that have nothing left.
func (s *share) changed() {
	for ; s.parent != nil; s = s.parent {
		s.askForTurn()
		if s.running == 0 && len(s.messages) == 0 && len(s.children) == 0 {
			delete(s.parent.children, s.name)
		}
	}
}

// release notes that a message beneath this share has stopped running.
func (s *share) release() {
	for above := s; above != nil; above = above.parent {
		above.running--
	}
	s.changed()
}
