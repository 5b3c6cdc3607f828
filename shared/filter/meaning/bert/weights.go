package bert

import "unsafe"

// weights are views of the core of a packed file: all of the model but the tokens' vectors. Mapped, they are outside
// the Go heap, processes share them, and the system can drop them from memory when it is short.
type weights struct {
	vocabulary vocabulary
	inputNorm  []float32
	layers     [layerCount]layer
	outputNorm []float32
}

// weightsIn returns the views of a core, for reading it or for filling it in.
func weightsIn(core []byte) *weights {
	return (&layout{core: core}).weights()
}

// coreSize is the length of a core in bytes.
func coreSize() int {
	var measure layout
	measure.weights()
	return measure.used
}

// A layout hands out one part of a core after another. Without a core, it only adds up their sizes.
type layout struct {
	core []byte
	used int
}

// weights defines the order of the parts. A change here needs a new [fileFormat].
func (l *layout) weights() *weights {
	w := &weights{
		vocabulary: vocabulary{
			slots:     take[uint32](l, slotCount),
			starts:    take[uint32](l, vocabularySize+1),
			spellings: take[byte](l, spellingRoom),
		},
		inputNorm:  take[float32](l, hiddenSize),
		outputNorm: take[float32](l, hiddenSize),
	}
	for i := range w.layers {
		w.layers[i] = layer{
			span:        spanOfLayer(i),
			keyAndValue: l.linear(2*hiddenSize, hiddenSize),
			query:       l.linear(hiddenSize, hiddenSize),
			output:      l.linear(hiddenSize, hiddenSize),
			feedNorm:    take[float32](l, hiddenSize),
			expand:      l.linear(2*intermediateSize, hiddenSize),
			contract:    l.linear(hiddenSize, intermediateSize),
		}
		if i > 0 {
			w.layers[i].attentionNorm = take[float32](l, hiddenSize)
		}
	}
	return w
}

func (l *layout) linear(outputs, inputs int) linear {
	return linear{
		inputs:  inputs,
		weights: take[int8](l, outputs*inputs),
		scales:  take[float32](l, outputs),
		offsets: take[float32](l, outputs),
	}
}

// take views the next part in place. The file is little-endian, like every platform that FeedMe is built for.
func take[T byte | int8 | uint32 | float32](l *layout, count int) []T {
	const cacheLine = 64
	start := l.used
	l.used += roundUp(count*int(unsafe.Sizeof(T(0))), cacheLine)
	if l.core == nil {
		return nil
	}
	part := l.core[start:l.used]
	return unsafe.Slice((*T)(unsafe.Pointer(&part[0])), count)
}
