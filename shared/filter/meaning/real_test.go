//go:build model

package meaning

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"feedme/shared/filter/meaning/bert"
)

// These tests need the real model, which they download unless FEEDME_MEANING names a folder that has it.
func realModel(t *testing.T) Encoder {
	t.Helper()
	encoder, err := Load(t.Context(), Setting(os.Getenv("FEEDME_MEANING")), quiet)
	if err != nil {
		t.Fatal(err)
	}
	return encoder
}

var referenceFile = flag.String("reference", "testdata/reference.jsonl", "the output of testdata/reference.py")

// A reference is what sentence-transformers makes of a text.
type reference struct {
	Text   string
	Tokens []int
	Vector []float32
}

func references(t *testing.T) []reference {
	t.Helper()
	file, err := os.Open(*referenceFile)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	var all []reference
	for lines := json.NewDecoder(file); lines.More(); {
		var line reference
		if err := lines.Decode(&line); err != nil {
			t.Fatal(err)
		}
		all = append(all, line)
	}
	return all
}

func realNetwork(t testing.TB) *bert.Network {
	t.Helper()
	folder, err := Prepare(t.Context(), Setting(os.Getenv("FEEDME_MEANING")), quiet)
	if err != nil {
		t.Fatal(err)
	}
	network, err := bert.Open(filepath.Join(folder, PackedFile))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = network.Close() })
	return network
}

func TestRealTokensEqualHuggingFaces(t *testing.T) {
	network := realNetwork(t)
	for _, want := range references(t) {
		if got := network.Tokens(want.Text); !slices.Equal(got, want.Tokens) {
			t.Errorf("%q has the tokens\n%v, not\n%v", want.Text, got, want.Tokens)
		}
	}
}

func TestRealVectorsAgreeWithSentenceTransformers(t *testing.T) {
	model := realModel(t)
	all := references(t)
	if testing.Short() { // under emulation
		all = all[2:6]
	}
	mean, least := 0.0, 1.0
	for _, want := range all {
		cosine := Cosine(mustEncode(t, model, want.Text)[0], Quantize(want.Vector))
		if cosine < 0.995 {
			t.Errorf("the cosine for %.60q is %.5f", want.Text, cosine)
		}
		mean += cosine / float64(len(all))
		least = min(least, cosine)
	}
	t.Logf("%s: the cosine of %d texts is %.5f on average, and at least %.5f", bert.KernelName(), len(all), mean, least)
	if mean < 0.998 {
		t.Error("that is too little on average")
	}
}

func TestARealVectorDoesNotDependOnWhatElseIsEncoded(t *testing.T) {
	var texts []string
	for _, r := range references(t) {
		texts = append(texts, r.Text)
	}
	together := mustEncode(t, realModel(t), texts...)
	other := realModel(t)
	for i := len(texts) - 1; i >= 0; i-- {
		if alone := mustEncode(t, other, texts[i])[0]; !reflect.DeepEqual(alone, together[i]) {
			t.Errorf("%.60q has another vector alone", texts[i])
		}
	}
}

func TestRealVectorsKnowWhatSharesNoWord(t *testing.T) {
	model := realModel(t)
	similarity := func(text string) float64 {
		vectors := mustEncode(t, model, "supply-chain attacks on build tools", text)
		return Cosine(vectors[0], vectors[1])
	}
	unrelated := similarity("Ten easy recipes for a summer picnic")
	for _, text := range []string{
		"Malicious npm package steals credentials from developers",
		"Schadcode in einem npm-Paket stiehlt Zugangsdaten von Entwicklern",
		"Złośliwy pakiet npm wykrada hasła programistów",
	} {
		if related := similarity(text); related < unrelated+0.05 {
			t.Errorf("%q has a cosine of %.2f, and the unrelated text %.2f", text, related, unrelated)
		}
	}
}

func BenchmarkEmbed(b *testing.B) {
	network := realNetwork(b)
	for _, tokens := range []int{16, 64, 128} {
		text := strings.Repeat(" word", tokens-2)
		b.Run(fmt.Sprint(tokens), func(b *testing.B) {
			for b.Loop() {
				if _, err := network.Embed(text, 1); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
