package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"feedme/shared/filter/meaning"
	"feedme/shared/filter/meaning/bert"
)

var (
	python     = flag.String("python", ".tools/onnx/bin/python", "a Python that has tools/bench/requirements.txt")
	onnxFolder = flag.String("onnx", ".tools/granite", "where to keep the sentence model for ONNX Runtime")
)

// sentenceModel measures FeedMe's encoder beside ONNX Runtime. Unlike the other benchmarks it needs no server.
func sentenceModel(ctx context.Context) error {
	if err := exportONNX(ctx); err != nil {
		return err
	}
	folder, err := meaning.Prepare(ctx, meaning.Setting(*onnxFolder), slog.Default())
	if err != nil {
		return err
	}
	if err := compareWithONNX(ctx, folder); err != nil {
		return err
	}
	return encodePage(ctx, folder)
}

// exportONNX downloads the published model and converts it for ONNX Runtime, unless an earlier run has.
func exportONNX(ctx context.Context) error {
	if err := os.MkdirAll(*onnxFolder, 0o755); err != nil {
		return err
	}
	config := meaning.Published("config.json", 1216, "de948b0bdc6f356afad7a84b276d8dd7e7fe10fb9add1bb5e610621c28e41ebc")
	for _, file := range append(meaning.SourceFiles(), config) {
		if err := file.Download(ctx, *onnxFolder, slog.Default()); err != nil {
			return err
		}
	}
	if _, err := os.Stat(filepath.Join(*onnxFolder, "quantized.onnx")); err == nil {
		return nil
	}
	output, err := exec.CommandContext(ctx, *python, "tools/bench/onnx_export.py", *onnxFolder).CombinedOutput()
	if err != nil {
		return fmt.Errorf("export the model to ONNX, with what make bench installs: %w\n%s", err, output)
	}
	return nil
}

// onnxAnswer is a line of onnx_peer.py's output.
type onnxAnswer struct {
	Tokens  int
	Seconds float64
	Vector  []float32
}

func compareWithONNX(ctx context.Context, folder string) (err error) {
	network, err := bert.Open(filepath.Join(folder, meaning.PackedFile))
	if err != nil {
		return err
	}
	defer network.Close()
	peer, err := startONNX(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, peer.stop()) }()

	const rounds = 101
	fmt.Printf("One text on one core with the %s kernel, the median of %d, taking turns with ONNX Runtime after quantize_dynamic:\n",
		bert.KernelName(), rounds)
	for _, tokens := range []int{16, 64, 128} {
		var ours, theirs []float64
		leastCosine := 1.0
		for round := range rounds {
			text := textOf(tokens, round)
			began := time.Now()
			values, err := network.Embed(text, 1)
			if err != nil {
				return err
			}
			ours = append(ours, time.Since(began).Seconds())
			answer, err := peer.encode(text)
			if err != nil {
				return err
			}
			if answer.Tokens != tokens {
				return fmt.Errorf("%q has %d tokens, not %d", text, answer.Tokens, tokens)
			}
			theirs = append(theirs, answer.Seconds)
			leastCosine = min(leastCosine, meaning.Cosine(meaning.Quantize(values), meaning.Quantize(answer.Vector)))
		}
		slices.Sort(ours)
		slices.Sort(theirs)
		ourTime := ours[rounds/2]
		theirTime := theirs[rounds/2]
		fmt.Printf("  %3d tokens: FeedMe %.1f ms, ONNX Runtime %.1f ms, %.2f times its speed; least cosine between them %.3f\n",
			tokens, 1000*ourTime, 1000*theirTime, theirTime/ourTime, leastCosine)
	}
	return nil
}

// singleTokens are words that the model takes, with the space before them, as one token each.
var singleTokens = strings.Fields("new release closes security flaw in the café server and się 中 für " +
	"study finds that sleep helps memory while prices rise again across Europe this year")

// textOf returns a text of so many tokens, counting the two that mark its ends. Each seed gives another.
func textOf(tokens, seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	words := make([]string, tokens-2)
	for i := range words {
		words[i] = singleTokens[random.IntN(len(singleTokens))]
	}
	return " " + strings.Join(words, " ")
}

// encodePage times what a user waits for when a feed brings a page of papers.
func encodePage(ctx context.Context, folder string) error {
	opening := time.Now()
	model, err := meaning.Load(ctx, meaning.Setting(folder), slog.Default())
	if err != nil {
		return err
	}
	fmt.Printf("Opening the packed file and checking all of it: %d ms\n", time.Since(opening).Milliseconds())
	abstracts := make([]string, 100)
	for i := range abstracts {
		abstracts[i] = textOf(250, i)
	}
	began := time.Now()
	if _, err := model.Encode(ctx, abstracts); err != nil {
		return err
	}
	fmt.Printf("%d abstracts on all cores: %.1f s\n", len(abstracts), time.Since(began).Seconds())
	return nil
}

// onnxPeer is a running onnx_peer.py.
type onnxPeer struct {
	process *exec.Cmd
	input   io.WriteCloser
	answers *json.Decoder
}

func startONNX(ctx context.Context) (*onnxPeer, error) {
	process := exec.CommandContext(ctx, *python, "tools/bench/onnx_peer.py", *onnxFolder)
	process.Stderr = os.Stderr
	input, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, fmt.Errorf("start ONNX Runtime, which make bench installs: %w", err)
	}
	return &onnxPeer{process: process, input: input, answers: json.NewDecoder(output)}, nil
}

func (p *onnxPeer) encode(text string) (onnxAnswer, error) {
	var answer onnxAnswer
	if err := json.NewEncoder(p.input).Encode(map[string]string{"text": text}); err != nil {
		return answer, fmt.Errorf("send a text to ONNX Runtime: %w", err)
	}
	if err := p.answers.Decode(&answer); err != nil {
		return answer, fmt.Errorf("read ONNX Runtime's answer: %w", err)
	}
	return answer, nil
}

func (p *onnxPeer) stop() error {
	return errors.Join(p.input.Close(), p.process.Wait())
}
