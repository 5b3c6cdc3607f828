package bert

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// emptyModel writes a sound file that is all zeros, and so takes no room on disk.
func emptyModel(t *testing.T) *os.File {
	file, err := os.Create(filepath.Join(t.TempDir(), "model"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { file.Close() })
	zeros := make([]byte, embeddingsSize)
	err = binary.Write(file, binary.LittleEndian, header{
		Format:             [len(fileFormat)]byte([]byte(fileFormat)),
		CoreChecksum:       crc32.Checksum(zeros[:coreSize()], castagnoli),
		EmbeddingsChecksum: crc32.Checksum(zeros, castagnoli),
	})
	if err := errors.Join(err, file.Truncate(int64(headerSize+coreSize()+embeddingsSize))); err != nil {
		t.Fatal(err)
	}
	return file
}

func TestADamagedFileIsRefusedWithItsCause(t *testing.T) {
	file := emptyModel(t)
	check := func() error {
		network, err := Open(file.Name())
		if err != nil {
			return err
		}
		return errors.Join(network.Verify(), network.Close())
	}
	if err := check(); err != nil {
		t.Fatal(err)
	}
	// Each damage is found by an earlier check than the one before it.
	end := headerSize + coreSize() + embeddingsSize
	for _, damage := range []struct {
		offset int
		want   string
	}{
		{end - 1, "its tokens' vectors do not match"},
		{headerSize + coreSize() - 1, "its weights do not match"},
		{end, "a whole one has"},
		{0, "not a sentence model"},
	} {
		if _, err := file.WriteAt([]byte{1}, int64(damage.offset)); err != nil {
			t.Fatal(err)
		}
		if err := check(); err == nil || !strings.Contains(err.Error(), damage.want) {
			t.Errorf("got %v, want %q", err, damage.want)
		}
	}
}
