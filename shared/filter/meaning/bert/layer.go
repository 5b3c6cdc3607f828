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
	for first := 0; first < work.tokenCount; first += batchTokens {
		l.fillHeads(work, first, min(first+batchTokens, work.tokenCount), first < wanted)
	}
	for first := 0; first < wanted; first += batchTokens {
		end := min(first+batchTokens, wanted)
		l.addAttention(work, first, end)
		l.addFeedForward(work, work.hidden[first:end])
	}
}

// fillHeads computes the keys and values of the tokens from first up to end, and their queries if asked.
func (l *layer) fillHeads(work *workspace, first, end int, withQueries bool) {
	work.loadNormalized(work.hidden[first:end], l.attentionNorm)
	for i, row := range l.keyAndValue.apply(&work.batch) {
		keys, values := row[:hiddenSize], row[hiddenSize:]
		l.span.rotate(keys, first+i)
		for h := range work.heads {
			work.heads[h].setKeyAndValue(first+i, keys[h*headSize:], values[h*headSize:])
		}
	}
	if !withQueries {
		return
	}
	for i, queries := range l.query.apply(&work.batch) {
		l.span.rotate(queries, first+i)
		for h := range work.heads {
			work.heads[h].setQuery(first+i, queries[h*headSize:])
		}
	}
}

func (l *layer) addAttention(work *workspace, first, end int) {
	for h := range work.heads {
		for position := first; position < end; position += tileTokens {
			out := work.attended[(position-first)*hiddenSize+h*headSize:]
			work.attend(out, &work.heads[h], position, l.span.reach)
		}
	}
	work.batch.reset()
	for i := range end - first {
		work.batch.add(work.attended[i*hiddenSize:][:hiddenSize])
	}
	for i, change := range l.output.apply(&work.batch) {
		floats.add(work.hidden[first+i][:], change)
	}
}

func (l *layer) addFeedForward(work *workspace, hidden [][hiddenSize]float32) {
	work.loadNormalized(hidden, l.feedNorm)
	expanded := l.expand.apply(&work.batch)
	work.batch.reset()
	for _, row := range expanded {
		gates, values := row[:intermediateSize], row[intermediateSize:]
		floats.gate(values, gates)
		work.batch.add(values)
	}
	for i, change := range l.contract.apply(&work.batch) {
		floats.add(hidden[i][:], change)
	}
}

// loadNormalized makes a batch of some hidden vectors, which it normalizes unless gains is nil.
func (w *workspace) loadNormalized(hidden [][hiddenSize]float32, gains []float32) {
	w.batch.reset()
	for i := range hidden {
		if gains == nil {
			w.normed = hidden[i]
		} else {
			floats.normalize(w.normed[:], hidden[i][:], gains)
		}
		w.batch.add(w.normed[:])
	}
}
