// Package bert computes the sentence vectors of granite-embedding-97m-multilingual-r2, a twelve-layer ModernBERT,
// in Go and a little assembly.
//
// Start with [Network.Embed]. It cuts a text into tokens (tokenizer.go), looks up a vector for each, passes these
// through the layers (layer.go, attention.go) and returns the first token's. [Pack] converts the published model
// once (pack.go) into a file that [Open] maps as it is (file.go).
//
// Nearly all the time goes into multiplying weights by activations. That is done in bytes (linear.go), by a kernel
// for each kind of processor (kernel.go). The remaining arithmetic is in floats, eight at a time (floats.go).
package bert

import (
	"runtime"
	"slices"
)

// MaxTokens is how much of a text counts, the marks of its start and end included.
const MaxTokens = 128

// The shape of the model.
const (
	vocabularySize   = 180_000
	hiddenSize       = 384
	intermediateSize = 1536
	layerCount       = 12
	headCount        = 12
	headSize         = hiddenSize / headCount
)

// A Network is the model, ready to use. It is safe for concurrent use.
type Network struct {
	file    *packedFile
	weights *weights
}

// Open maps a file that [Pack] wrote. It refuses one whose layers or vocabulary are damaged. The tokens' vectors
// are most of the file and a text needs few of them, so they are read and checked only by [Network.Verify].
func Open(path string) (*Network, error) {
	file, err := openPacked(path)
	if err != nil {
		return nil, err
	}
	return &Network{file: file, weights: weightsIn(file.core())}, nil
}

// Verify returns an error if the part of the file that [Open] did not check is damaged.
func (n *Network) Verify() error {
	return n.file.verifyEmbeddings()
}

// Close releases the file. No call of Embed may be running, or follow.
func (n *Network) Close() error {
	return n.file.close()
}

// Tokens returns what the model reads of a text, as the numbers that Hugging Face's tokenizer gives.
func (n *Network) Tokens(text string) []int {
	return n.weights.vocabulary.tokenize(text)
}

// Embed returns the vector of a text. It works on as many cores as it is given, up to [MaxCores], and the result
// is the same on any number.
func (n *Network) Embed(text string, cores int) ([]float32, error) {
	tokens := n.Tokens(text)
	work := workspaces.Get().(*workspace)
	defer workspaces.Put(work)

	work.tokenCount = len(tokens)
	work.cores = min(cores, MaxCores)
	for position, token := range tokens {
		hidden := work.hidden[position][:]
		if err := n.file.readEmbedding(token, hidden); err != nil {
			return nil, err
		}
		floats.normalize(hidden, hidden, n.weights.inputNorm)
	}
	for i, wanted := range tokensWanted(len(tokens)) {
		n.weights.layers[i].apply(work, wanted)
		work.tokenCount = wanted
		// A text takes many milliseconds, which requests and urgent alerts should not have to wait for.
		runtime.Gosched()
	}
	vector := slices.Clone(work.hidden[0][:])
	floats.normalize(vector, vector, n.weights.outputNorm)
	return vector, nil
}

// tokensWanted says for each layer how many tokens' outputs will be read. Of the last layer's that is the first
// token's alone, and of any other's it is those that the next layer's can see.
func tokensWanted(tokenCount int) (wanted [layerCount]int) {
	next := 1
	for i := layerCount - 1; i >= 0; i-- {
		wanted[i] = next
		next = min(next+spanOfLayer(i).reach, tokenCount)
	}
	return wanted
}
