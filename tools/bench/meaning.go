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

var onnxFolder = flag.String("onnx", ".tools/onnx", "a Python environment with tools/bench/requirements.txt")

const onnxURL = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/"

// onnxFiles are the same model, converted for ONNX Runtime.
var onnxFiles = []meaning.File{
	{
		Name:   "model.onnx",
		URL:    onnxURL + "onnx/model.onnx",
		Size:   90_387_606,
		SHA256: "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
	},
	{
		Name:   "tokenizer.json",
		URL:    onnxURL + "tokenizer.json",
		Size:   711_661,
		SHA256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
	},
}

// sentenceModel measures FeedMe's encoder beside ONNX Runtime. Unlike the other benchmarks it needs no server.
func sentenceModel(ctx context.Context) error {
	folder, err := meaning.CacheFolder()
	if err != nil {
		return err
	}
	if err := meaning.Download(ctx, folder, slog.Default()); err != nil {
		return err
	}
	for _, file := range onnxFiles {
		if err := file.Download(ctx, *onnxFolder, slog.Default()); err != nil {
			return err
		}
	}
	if err := compareWithONNX(ctx, folder); err != nil {
		return err
	}
	return encodePage(ctx, folder)
}

// onnxAnswer is a line of onnx_peer.py's output.
type onnxAnswer struct {
	Tokens  int
	Seconds float64
	Vector  meaning.Vector
}

func compareWithONNX(ctx context.Context, folder string) (err error) {
	network, err := bert.Open(folder)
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
	fmt.Printf("One text on one core, the median of %d, taking turns with ONNX Runtime:\n", rounds)
	for _, tokens := range []int{16, 64, 128} {
		var ours, theirs []float64
		leastCosine := 1.0
		for round := range rounds {
			text := textOf(tokens, round)
			began := time.Now()
			values, err := network.Embed(text)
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
			leastCosine = min(leastCosine, meaning.Cosine(meaning.Quantize(values), answer.Vector))
		}
		slices.Sort(ours)
		slices.Sort(theirs)
		ourTime := ours[rounds/2]
		theirTime := theirs[rounds/2]
		fmt.Printf("  %3d tokens: FeedMe %.1f ms, ONNX Runtime %.1f ms, ratio %.2f; least cosine %.5f\n",
			tokens, 1000*ourTime, 1000*theirTime, ourTime/theirTime, leastCosine)
	}
	return nil
}

// singleTokens are words that the model takes as one token each.
var singleTokens = strings.Fields("new release closes security flaw in the café server and naïve 中 文 " +
	"study finds that sleep helps memory , while prices rise again across Europe this year")

// textOf returns a text of so many tokens, counting the two that mark its ends. Each seed gives another.
func textOf(tokens, seed int) string {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	words := make([]string, tokens-2)
	for i := range words {
		words[i] = singleTokens[random.IntN(len(singleTokens))]
	}
	return strings.Join(words, " ")
}

// encodePage times what a user waits for when a feed brings a page of papers.
func encodePage(ctx context.Context, folder string) error {
	model, err := meaning.Open(folder)
	if err != nil {
		return err
	}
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
	python := filepath.Join(*onnxFolder, "bin", "python")
	process := exec.CommandContext(ctx, python, "tools/bench/onnx_peer.py", *onnxFolder)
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
