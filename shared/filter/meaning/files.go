package meaning

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"feedme/shared/filter/meaning/bert"
)

const (
	// Name is the sentence model's. Its cache folder has the same.
	Name = "granite-embedding-97m-multilingual-r2"
	// PackedFile is the one file that a process needs, converted from the published ones.
	PackedFile = Name + ".packed"

	revision = "d0638e6c9b1f30388df3fd3187951b547c422883"
)

// A File is a published file whose content is known in advance.
type File struct {
	Name   string
	URL    string
	Size   int64
	SHA256 string
}

// Published describes one of the files in the model's repository. HF_ENDPOINT names a mirror of Hugging Face, as it
// does for that site's own tools.
func Published(name string, size int64, hash string) File {
	hub := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	url := hub + "/ibm-granite/" + Name + "/resolve/" + revision + "/" + name
	return File{Name: name, URL: url, Size: size, SHA256: hash}
}

// SourceFiles are what [PackedFile] is made from. No others are accepted, because stored vectors cannot be compared
// with another model's.
func SourceFiles() []File {
	return []File{
		Published(bert.TokenizerFile, 25_301_672, "4f2842d568e2724370aec203652a42ac783c7937f8347a1a2cc7506d71f1582f"),
		Published(bert.WeightsFile, 194_889_568, "f3ea88b230492811046145513710e76b4cc8c2ad49e8708da0e7247e548903be"),
	}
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
	return filepath.Join(base, "feedme", Name), nil
}
