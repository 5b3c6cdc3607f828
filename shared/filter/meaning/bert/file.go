package bert

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/edsrzf/mmap-go"
)

// A packed file is a header, the core (weights.go), and then each token's vector as signed bytes. A vector is
// normalized as soon as it is read, so it needs no scale.
const (
	fileFormat     = "FeedMe granite-97m-r2 1\n"
	headerSize     = 64
	embeddingsSize = vocabularySize * hiddenSize
)

// header is the start of a packed file.
type header struct {
	Format             [len(fileFormat)]byte
	CoreChecksum       uint32
	EmbeddingsChecksum uint32
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A packedFile is an open one, whose header and core are mapped.
type packedFile struct {
	file    *os.File
	header  header
	mapping mmap.MMap
}

func openPacked(path string) (*packedFile, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	p := &packedFile{file: file}
	if err := p.mapCore(); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	if crc32.Checksum(p.core(), castagnoli) != p.header.CoreChecksum {
		return nil, errors.Join(fmt.Errorf("%s is damaged: its weights do not match their checksum", path), p.close())
	}
	return p, nil
}

func (p *packedFile) mapCore() error {
	info, err := p.file.Stat()
	if err != nil {
		return err
	}
	if err := binary.Read(p.file, binary.LittleEndian, &p.header); err != nil {
		return fmt.Errorf("read the header: %w", err)
	}
	if string(p.header.Format[:]) != fileFormat {
		return errors.New("it is not a sentence model that this version of FeedMe packed")
	}
	mapped := headerSize + coreSize()
	if want := int64(mapped + embeddingsSize); info.Size() != want {
		return fmt.Errorf("it has %d bytes, and a whole one has %d", info.Size(), want)
	}
	p.mapping, err = mmap.MapRegion(p.file, mapped, mmap.RDONLY, 0, 0)
	return err
}

func (p *packedFile) core() []byte { return p.mapping[headerSize:] }

func (p *packedFile) close() error {
	return errors.Join(p.mapping.Unmap(), p.file.Close())
}

func (p *packedFile) verifyEmbeddings() error {
	checksum := crc32.New(castagnoli)
	if _, err := io.Copy(checksum, io.NewSectionReader(p.file, int64(len(p.mapping)), embeddingsSize)); err != nil {
		return err
	}
	if checksum.Sum32() != p.header.EmbeddingsChecksum {
		return fmt.Errorf("%s is damaged: its tokens' vectors do not match their checksum", p.file.Name())
	}
	return nil
}

// readEmbedding copies a token's vector from the file. Through a mapping, all of them would in time count as the
// process's memory.
func (p *packedFile) readEmbedding(token int, into []float32) error {
	var stored [hiddenSize]byte
	if _, err := p.file.ReadAt(stored[:], int64(len(p.mapping)+token*hiddenSize)); err != nil {
		return fmt.Errorf("read the vector of token %d: %w", token, err)
	}
	for i, value := range stored {
		into[i] = float32(int8(value))
	}
	return nil
}
