package bert

import "sync"

// MaxCores is the most that one text is shared among.
const MaxCores = 2

// minShare is the fewest tokens that are worth waking another core for. It is a multiple of tileTokens, and of the
// floats in a cache line, so that two cores never write to the same one.
const minShare = 16

// A workspace is the memory that one text needs on its way through the layers: about 2 MB.
type workspace struct {
	// tokenCount is how many of the text's tokens still matter.
	tokenCount int
	cores      int
	hidden     [MaxTokens][hiddenSize]float32
	heads      [headCount]head
	scratch    [MaxCores]scratch
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// A scratch is the memory in which a core works on one batch of tokens after another.
type scratch struct {
	batch    batch
	normed   [hiddenSize]float32
	scores   [tileTokens * MaxTokens]float32
	attended [batchTokens * hiddenSize]float32
}

// eachBatch shares the first so many tokens among the cores, and returns when do has been called for all.
func (w *workspace) eachBatch(tokens int, do func(s *scratch, first, end int)) {
	share := roundUp((tokens+w.cores-1)/w.cores, minShare)
	doShare := func(core int) {
		end := min((core+1)*share, tokens)
		for first := core * share; first < end; first += batchTokens {
			do(&w.scratch[core], first, min(first+batchTokens, end))
		}
	}
	var others sync.WaitGroup
	for core := 1; core*share < tokens; core++ {
		others.Go(func() { doShare(core) })
	}
	doShare(0)
	others.Wait()
}
