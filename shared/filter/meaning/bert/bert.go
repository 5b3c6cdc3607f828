// Package bert computes the sentence vectors of all-MiniLM-L6-v2, a six-layer BERT, in Go and a little assembly.
//
// Start with [Network.Embed]. It cuts a text into tokens (tokenizer.go), looks up a vector for each, passes these
// through the layers (layer.go) and averages them. The weights stay in their file (weights.go).
//
// Nearly all the time goes into multiplying weights by activations (matrix.go). Activations are therefore kept in
// panels of 16 tokens side by side, so that one weight at a time is multiplied with a whole row of tokens. That
// lets the processor's vector instructions use the weights as the file has them, with no rearranged copy in memory.
package bert

import (
	"fmt"
	"path/filepath"
	"runtime"
	"sync"
)

// The files that [Open] reads.
const (
	WeightsFile    = "model.safetensors"
	VocabularyFile = "vocab.txt"
)

// MaxTokens is how much of a text counts, the marks of its start and end included.
const MaxTokens = 128

// The shape of all-MiniLM-L6-v2.
const (
	hiddenSize       = 384
	intermediateSize = 1536
	layerCount       = 6
	headCount        = 12
	headSize         = hiddenSize / headCount
	positionCount    = 512
)

// A Network is the model, ready to use. It is safe for concurrent use.
type Network struct {
	tokenizer *tokenizer
	weights   *weights
}

// Open maps the model in a folder.
func Open(folder string) (*Network, error) {
	tokenizer, err := readTokenizer(filepath.Join(folder, VocabularyFile))
	if err != nil {
		return nil, fmt.Errorf("read the vocabulary: %w", err)
	}
	weights, err := mapWeights(filepath.Join(folder, WeightsFile), tokenizer.size)
	if err != nil {
		return nil, fmt.Errorf("read the weights: %w", err)
	}
	return &Network{tokenizer: tokenizer, weights: weights}, nil
}

// Close releases the weights. No call of Embed may be running, or follow.
func (n *Network) Close() error {
	return n.weights.close()
}

// Embed returns the mean of the vectors that the last layer gives the text's tokens.
func (n *Network) Embed(text string) ([]float32, error) {
	tokens := n.tokenizer.tokenize(text)
	work := workspaces.Get().(*workspace)
	defer workspaces.Put(work)

	panels := work.start(len(tokens))
	if err := n.lookUp(tokens, panels); err != nil {
		return nil, err
	}
	for i := range n.weights.layers {
		n.weights.layers[i].apply(work, panels)
		// A text takes many milliseconds, which requests and urgent alerts should not have to wait for.
		runtime.Gosched()
	}
	return mean(panels, len(tokens)), nil
}

// lookUp fills the panels with the first layer's input: each token's own vector plus that of its position.
func (n *Network) lookUp(tokens []int, panels []panel) error {
	word := make([]float32, hiddenSize)
	for position, token := range tokens {
		if err := n.weights.readWord(token, word); err != nil {
			return err
		}
		place := n.weights.positions[position*hiddenSize:]
		target := panels[position/lanes]
		for i, value := range word {
			target[i*lanes+position%lanes] = value + place[i] + n.weights.segments[i]
		}
	}
	for _, p := range panels {
		n.weights.inputNorm.apply(p)
	}
	return nil
}

func mean(panels []panel, tokenCount int) []float32 {
	result := make([]float32, hiddenSize)
	for position := range tokenCount {
		source := panels[position/lanes]
		for i := range result {
			result[i] += source[i*lanes+position%lanes] / float32(tokenCount)
		}
	}
	return result
}

// A workspace is the memory that one text needs on its way through the layers: about 750 KB.
type workspace struct {
	tokenCount int
	hidden     [MaxTokens / lanes]panel
	keys       []float32 // hiddenSize rows of MaxTokens, since every panel attends to all tokens
	values     []float32 // likewise

	// The rest is used for one panel after another.
	queries      panel
	attention    panel
	attended     panel
	intermediate panel
	change       panel
}

var workspaces = sync.Pool{New: func() any { return newWorkspace() }}

func newWorkspace() *workspace {
	work := &workspace{
		keys:         make([]float32, hiddenSize*MaxTokens),
		values:       make([]float32, hiddenSize*MaxTokens),
		queries:      newPanel(hiddenSize),
		attention:    newPanel(MaxTokens),
		attended:     newPanel(hiddenSize),
		intermediate: newPanel(intermediateSize),
		change:       newPanel(hiddenSize),
	}
	for i := range work.hidden {
		work.hidden[i] = newPanel(hiddenSize)
	}
	return work
}

// start returns enough empty panels for a text. The lanes past its last token are computed like the others, but no
// token attends to them and the mean leaves them out.
func (w *workspace) start(tokenCount int) []panel {
	w.tokenCount = tokenCount
	panels := w.hidden[:(tokenCount+lanes-1)/lanes]
	for _, p := range panels {
		clear(p)
	}
	return panels
}
