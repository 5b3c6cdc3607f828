package meaning

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"feedme/shared/filter/meaning/bert"
)

const (
	modelName = "all-MiniLM-L6-v2"
	// modelURL, with a file's name after it, is where that file is published.
	modelURL = "https://huggingface.co/sentence-transformers/" + modelName + "/resolve/main/"
)

// A File is a published file whose content is known in advance.
type File struct {
	Name   string
	URL    string
	Size   int64
	SHA256 string
}

// modelFiles are the only ones accepted, because stored vectors cannot be compared with another model's.
var modelFiles = []File{
	{
		Name:   bert.VocabularyFile,
		URL:    modelURL + bert.VocabularyFile,
		Size:   231_508,
		SHA256: "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3",
	},
	{
		Name:   bert.WeightsFile,
		URL:    modelURL + bert.WeightsFile,
		Size:   90_868_376,
		SHA256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
	},
}

// verify returns an error unless path holds this file.
func (f File) verify(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != f.SHA256 {
		return fmt.Errorf("%s has the SHA-256 %s, not %s", path, got, f.SHA256)
	}
	return nil
}

// CacheFolder is where the model is downloaded to, unless the operator names a folder that has it.
func CacheFolder() (string, error) {
	base, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("find a folder for the sentence model: %w", err)
	}
	return filepath.Join(base, "feedme", modelName), nil
}
