package bert

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unsafe"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
)

const bytesPerFloat = 4

// weights are views of the mapped file. They are outside the Go heap, processes share them, and the system can
// drop them from memory when it is short.
type weights struct {
	file        *os.File
	mapping     mmap.MMap
	wordsOffset int64 // of the tokens' vectors in the file

	positions []float32
	segments  []float32 // a text is one segment, so only the first row is used
	inputNorm layerNorm
	layers    [layerCount]layer
}

func mapWeights(path string, vocabularySize int) (*weights, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("map %s: %w", path, err)
	}
	w := &weights{file: file, mapping: mapping}
	if err := w.locate(vocabularySize); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), w.close())
	}
	return w, nil
}

func (w *weights) close() error {
	return errors.Join(w.mapping.Unmap(), w.file.Close())
}

// locate finds each tensor in the mapping, under the name that the Transformers library gives it.
func (w *weights) locate(vocabularySize int) error {
	tensors, err := safetensors.Deserialize(w.mapping)
	if err != nil {
		return err
	}
	find := tensorFinder{tensors: tensors}

	// A tensor is a slice of the mapping, so it starts as far in as its capacity is smaller.
	words := find.bytes("embeddings.word_embeddings.weight", vocabularySize, hiddenSize)
	w.wordsOffset = int64(cap(w.mapping) - cap(words))

	w.positions = find.floats("embeddings.position_embeddings.weight", positionCount, hiddenSize)
	w.segments = find.floats("embeddings.token_type_embeddings.weight", 2, hiddenSize)
	w.inputNorm = find.layerNorm("embeddings.LayerNorm")
	for i := range w.layers {
		prefix := fmt.Sprintf("encoder.layer.%d.", i)
		w.layers[i] = layer{
			query:         find.dense(prefix+"attention.self.query", hiddenSize, hiddenSize),
			key:           find.dense(prefix+"attention.self.key", hiddenSize, hiddenSize),
			value:         find.dense(prefix+"attention.self.value", hiddenSize, hiddenSize),
			output:        find.dense(prefix+"attention.output.dense", hiddenSize, hiddenSize),
			attentionNorm: find.layerNorm(prefix + "attention.output.LayerNorm"),
			expand:        find.dense(prefix+"intermediate.dense", intermediateSize, hiddenSize),
			contract:      find.dense(prefix+"output.dense", hiddenSize, intermediateSize),
			outputNorm:    find.layerNorm(prefix + "output.LayerNorm"),
		}
	}
	return find.err
}

// readWord copies a token's vector from the file. These vectors are half of the file, and a text needs few of
// them. Read through the mapping, all would in time count as the process's memory.
func (w *weights) readWord(token int, into []float32) error {
	buffer := unsafe.Slice((*byte)(unsafe.Pointer(&into[0])), len(into)*bytesPerFloat)
	if _, err := w.file.ReadAt(buffer, w.wordsOffset+int64(token*len(buffer))); err != nil {
		return fmt.Errorf("read the vector of token %d: %w", token, err)
	}
	return nil
}

// A tensorFinder looks tensors up, and remembers a failure so that its caller need check only once.
type tensorFinder struct {
	tensors safetensors.SafeTensors
	err     error
}

func (f *tensorFinder) bytes(name string, shape ...int) []byte {
	tensor, found := f.tensors.Tensor(name)
	sameSize := func(got uint64, want int) bool { return got == uint64(want) }
	rightShape := slices.EqualFunc(tensor.Shape(), shape, sameSize)
	if !found || !rightShape || tensor.DType() != safetensors.F32 {
		f.err = fmt.Errorf("there is no tensor %s of %v 32-bit floats", name, shape)
		return nil
	}
	return tensor.Data()
}

// floats views a tensor in place. The file is little-endian, like every platform that FeedMe is built for.
func (f *tensorFinder) floats(name string, shape ...int) []float32 {
	data := f.bytes(name, shape...)
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/bytesPerFloat)
}

func (f *tensorFinder) dense(name string, outputs, inputs int) dense {
	values := f.floats(name+".weight", outputs, inputs)
	return dense{
		weights: matrix{values: values, rows: outputs, columns: inputs, rowStride: inputs, columnStride: 1},
		bias:    f.floats(name+".bias", outputs),
	}
}

func (f *tensorFinder) layerNorm(name string) layerNorm {
	return layerNorm{scale: f.floats(name+".weight", hiddenSize), shift: f.floats(name+".bias", hiddenSize)}
}
