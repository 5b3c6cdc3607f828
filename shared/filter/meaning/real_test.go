//go:build model

package meaning

import (
	"encoding/json"
	"os"
	"reflect"
	"testing"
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

// A reference is a line of testdata/onnx.jsonl: what tools/bench/onnx_peer.py makes of a text with ONNX Runtime.
type reference struct {
	Text   string
	Vector Vector
}

func references(t *testing.T) []reference {
	t.Helper()
	file, err := os.Open("testdata/onnx.jsonl")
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

func TestRealVectorsAgreeWithONNXRuntime(t *testing.T) {
	model := realModel(t)
	for _, want := range references(t) {
		if cosine := Cosine(mustEncode(t, model, want.Text)[0], want.Vector); cosine < 0.9999 {
			t.Errorf("the cosine for %.60q is %.5f", want.Text, cosine)
		}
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
	vectors := mustEncode(t, realModel(t),
		"supply-chain attacks on build tools",
		"Malicious npm package steals credentials from developers",
		"Ten easy recipes for a summer picnic",
	)
	related := Cosine(vectors[0], vectors[1])
	unrelated := Cosine(vectors[0], vectors[2])
	if related < unrelated+0.2 {
		t.Errorf("the related text has a cosine of %.2f, and the unrelated one %.2f", related, unrelated)
	}
}
