package bert

// A layer is one transformer block: self-attention, then a gated feed-forward network.
type layer struct {
	span *span

	attentionNorm []float32 // nil in the first layer, whose input is normalized already
	query         linear
	keyAndValue   linear
	output        linear

	feedNorm []float32
	expand   linear // the gates, then what they let through
	contract linear
}

// apply adds the layer's output to the hidden vectors of the first so many tokens.
func (l *layer) apply(work *workspace, wanted int) {
	work.eachBatch(work.tokenCount, func(s *scratch, first, end int) {
		l.fillHeads(work, s, first, end, first < wanted)
	})
	work.eachBatch(wanted, func(s *scratch, first, end int) {
		l.addAttention(work, s, first, end)
		l.addFeedForward(s, work.hidden[first:end])
	})
}

// fillHeads computes the keys and values of the tokens from first up to end, and their queries if asked.
func (l *layer) fillHeads(work *workspace, s *scratch, first, end int, withQueries bool) {
	s.loadNormalized(work.hidden[first:end], l.attentionNorm)
	for i, row := range l.keyAndValue.apply(&s.batch) {
		keys, values := row[:hiddenSize], row[hiddenSize:]
		l.span.rotate(keys, first+i)
		for h := range work.heads {
			work.heads[h].setKeyAndValue(first+i, keys[h*headSize:], values[h*headSize:])
		}
	}
	if !withQueries {
		return
	}
	for i, queries := range l.query.apply(&s.batch) {
		l.span.rotate(queries, first+i)
		for h := range work.heads {
			work.heads[h].setQuery(first+i, queries[h*headSize:])
		}
	}
}

func (l *layer) addAttention(work *workspace, s *scratch, first, end int) {
	for h := range work.heads {
		for position := first; position < end; position += tileTokens {
			out := s.attended[(position-first)*hiddenSize+h*headSize:]
			s.attend(out, &work.heads[h], position, l.span.reach, work.tokenCount)
		}
	}
	s.batch.reset()
	for i := range end - first {
		s.batch.add(s.attended[i*hiddenSize:][:hiddenSize])
	}
	for i, change := range l.output.apply(&s.batch) {
		floats.add(work.hidden[first+i][:], change)
	}
}

func (l *layer) addFeedForward(s *scratch, hidden [][hiddenSize]float32) {
	s.loadNormalized(hidden, l.feedNorm)
	expanded := l.expand.apply(&s.batch)
	s.batch.reset()
	for _, row := range expanded {
		gates, values := row[:intermediateSize], row[intermediateSize:]
		floats.gate(values, gates)
		s.batch.add(values)
	}
	for i, change := range l.contract.apply(&s.batch) {
		floats.add(hidden[i][:], change)
	}
}

// loadNormalized makes a batch of some hidden vectors, which it normalizes unless gains is nil.
func (s *scratch) loadNormalized(hidden [][hiddenSize]float32, gains []float32) {
	s.batch.reset()
	for i := range hidden {
		if gains == nil {
			s.normed = hidden[i]
		} else {
			floats.normalize(s.normed[:], hidden[i][:], gains)
		}
		s.batch.add(s.normed[:])
	}
}
