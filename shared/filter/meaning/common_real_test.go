//go:build model

package meaning

import (
	"flag"
	"os"
	"strings"
	"testing"
)

var renewCommon = flag.Bool("renew-common", false, "rewrite common.bin, after a change of model")

func TestRealCommonDirection(t *testing.T) {
	sentences, err := os.ReadFile("testdata/everyday.txt")
	if err != nil {
		t.Fatal(err)
	}
	vectors, err := realModel(t).Encode(t.Context(), strings.Split(strings.TrimSpace(string(sentences)), "\n"))
	if err != nil {
		t.Fatal(err)
	}
	sum := make([]float32, Dimensions)
	for _, vector := range vectors {
		for i, value := range vector.Floats() {
			sum[i] += value
		}
	}
	if *renewCommon {
		if err := os.WriteFile("common.bin", Quantize(sum), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	if cosine := Cosine(Quantize(sum), common); cosine < 0.999 {
		t.Errorf("common.bin has a cosine of %.4f with this model's mean; run this test with -renew-common", cosine)
	}
}
