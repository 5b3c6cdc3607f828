package bert

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/edsrzf/mmap-go"
	"github.com/nlpodyssey/safetensors"
)

// The published files that [Pack] reads.
const (
	WeightsFile   = "model.safetensors"
	TokenizerFile = "tokenizer.json"
)

// Pack converts the published files in a folder, and writes the result to an empty file.
// It keeps what is large out of the heap, which would grow by twice as much, since a server packs while it serves.
func Pack(out io.WriterAt, folder string) (err error) {
	core, err := mmap.MapRegion(nil, coreSize(), mmap.RDWR, mmap.ANON, 0)
	if err != nil {
		return fmt.Errorf("find memory to pack the model in: %w", err)
	}
	defer func() { err = errors.Join(err, core.Unmap()) }()
	w := weightsIn(core)
	if err := withMapped(filepath.Join(folder, TokenizerFile), w.vocabulary.fillFromJSON); err != nil {
		return err
	}
	return withMapped(filepath.Join(folder, WeightsFile), func(content []byte) error {
		tensors, err := safetensors.Deserialize(content)
		if err != nil {
			return err
		}
		published := &tensorFinder{tensors: tensors}
		w.fill(published)
		embeddings := published.find("embeddings.tok_embeddings.weight", vocabularySize, hiddenSize)
		if published.err != nil {
			return published.err
		}
		return writePacked(out, core, embeddings)
	})
}

func withMapped(path string, use func(content []byte) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	content, err := mmap.Map(file, mmap.RDONLY, 0)
	if err == nil {
		err = errors.Join(use(content), content.Unmap())
	}
	if err != nil {
		return fmt.Errorf("convert %s: %w", path, err)
	}
	return nil
}

func writePacked(out io.WriterAt, core []byte, embeddings tensor) error {
	if _, err := out.WriteAt(core, headerSize); err != nil {
		return err
	}
	checksum := crc32.New(castagnoli)
	rest := bufio.NewWriterSize(io.MultiWriter(io.NewOffsetWriter(out, int64(headerSize+len(core))), checksum), 1<<20)
	values := make([]float32, hiddenSize)
	rounded := make([]byte, hiddenSize)
	for token := range vocabularySize {
		embeddings.readRow(token, values)
		roundAll(rounded, values, largestMagnitude(values)/math.MaxInt8)
		if _, err := rest.Write(rounded); err != nil {
			return err
		}
	}
	if err := rest.Flush(); err != nil {
		return err
	}
	return binary.Write(io.NewOffsetWriter(out, 0), binary.LittleEndian, header{
		Format:             [len(fileFormat)]byte([]byte(fileFormat)),
		CoreChecksum:       crc32.Checksum(core, castagnoli),
		EmbeddingsChecksum: checksum.Sum32(),
	})
}

// fillFromJSON reads the tokens of a tokenizer.json.
func (v *vocabulary) fillFromJSON(content []byte) error {
	var tokenizer struct {
		Model struct{ Vocab map[string]uint32 }
	}
	if err := json.Unmarshal(content, &tokenizer); err != nil {
		return err
	}
	byteOf := printableBytes()
	spellings := make([][]byte, min(len(tokenizer.Model.Vocab), vocabularySize))
	for printed, token := range tokenizer.Model.Vocab {
		if int(token) >= len(spellings) {
			return fmt.Errorf("the token %d is out of range", token)
		}
		spellings[token] = make([]byte, 0, len(printed))
		for _, character := range printed {
			spellings[token] = append(spellings[token], byteOf[character])
		}
	}
	return v.fill(spellings)
}

// printableBytes is how byte-level BPE prints bytes: visible Latin-1 as itself, and the others in turn from U+0100.
func printableBytes() map[rune]byte {
	byteOf := map[rune]byte{}
	substitute := rune(0x100)
	for b := range rune(256) {
		if '!' <= b && b <= '~' || b >= 0xa1 && b != 0xad {
			byteOf[b] = byte(b)
		} else {
			byteOf[substitute] = byte(b)
			substitute++
		}
	}
	return byteOf
}

// fill quantizes the tensors, which it finds under the names that the Transformers library gives them.
func (w *weights) fill(published *tensorFinder) {
	published.find("embeddings.norm.weight", hiddenSize).readRow(0, w.inputNorm)
	published.find("final_norm.weight", hiddenSize).readRow(0, w.outputNorm)
	for i := range w.layers {
		l := &w.layers[i]
		find := func(name string, shape ...int) tensor {
			return published.find(fmt.Sprintf("layers.%d.%s.weight", i, name), shape...)
		}
		if l.attentionNorm != nil {
			find("attn_norm", hiddenSize).readRow(0, l.attentionNorm)
		}
		attention := find("attn.Wqkv", 3*hiddenSize, hiddenSize)
		l.query.fill(attention, 0, queryScale)
		l.keyAndValue.fill(attention, hiddenSize, 1)
		l.output.fill(find("attn.Wo", hiddenSize, hiddenSize), 0, 1)
		find("mlp_norm", hiddenSize).readRow(0, l.feedNorm)
		l.expand.fill(find("mlp.Wi", 2*intermediateSize, hiddenSize), 0, 1)
		l.contract.fill(find("mlp.Wo", hiddenSize, intermediateSize), 0, 1)
	}
}

// fill takes the layer's weights from a tensor's rows, from firstRow on, and multiplies them by factor.
func (l *linear) fill(t tensor, firstRow int, factor float32) {
	row := make([]float32, l.inputs)
	for output := range l.scales {
		t.readRow(firstRow+output, row)
		for i := range row {
			row[i] *= factor
		}
		l.set(output, row)
	}
}

// A tensor is rows of bfloat16, which is the upper half of a float32. One that was not found is nil, and reads
// as zeros.
type tensor []byte

func (t tensor) readRow(row int, into []float32) {
	if t == nil {
		clear(into)
		return
	}
	stored := t[2*row*len(into):][:2*len(into)]
	for i := range into {
		into[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(stored[2*i:])) << 16)
	}
}

// A tensorFinder looks tensors up, and remembers a failure so that its caller need check only once.
type tensorFinder struct {
	tensors safetensors.SafeTensors
	err     error
}

func (f *tensorFinder) find(name string, shape ...int) tensor {
	view, found := f.tensors.Tensor(name)
	sameSize := func(got uint64, want int) bool { return got == uint64(want) }
	if !found || !slices.EqualFunc(view.Shape(), shape, sameSize) || view.DType() != safetensors.BF16 {
		f.err = fmt.Errorf("there is no tensor %s of %v bfloat16", name, shape)
		return nil
	}
	return view.Data()
}
