package meaning

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"feedme/shared/filter/meaning/bert"
)

// Prepare returns a folder whose [PackedFile] is sound, for a setting other than off. That is the setting's own
// folder if it has the file. Otherwise it is the cache folder, where the file is made if need be.
func Prepare(ctx context.Context, setting Setting, log *slog.Logger) (string, error) {
	return prepare(ctx, setting, CacheFolder, log)
}

func prepare(ctx context.Context, setting Setting, cacheFolder func() (string, error), log *slog.Logger) (string, error) {
	given := string(setting)
	if setting != SettingDownload {
		err := verifyPacked(given)
		if err == nil {
			return given, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return "", fmt.Errorf("check the sentence model: %w", err)
		}
		for _, file := range SourceFiles() {
			if err := file.verify(filepath.Join(given, file.Name)); err != nil {
				return "", fmt.Errorf("the sentence model's folder needs %s, or a copy of %s: %w", PackedFile, file.URL, err)
			}
		}
	}

	folder, err := cacheFolder()
	if err != nil {
		return "", err
	}
	c := cache{folder: folder, sources: SourceFiles(), verify: verifyPacked, pack: bert.Pack, log: log}
	if err := c.fill(ctx, given); err != nil {
		return "", fmt.Errorf("get the sentence model: %w", err)
	}
	return folder, nil
}

func verifyPacked(folder string) error {
	network, err := bert.Open(filepath.Join(folder, PackedFile))
	if err != nil {
		return err
	}
	return errors.Join(network.Verify(), network.Close())
}

// A cache is a folder in which FeedMe keeps the packed file.
type cache struct {
	folder  string
	sources []File
	verify  func(folder string) error
	pack    func(out io.WriterAt, sourceFolder string) error
	log     *slog.Logger
}

// fill makes the packed file unless a sound one is there. It takes the sources from sourceFolder or, if that is
// empty, downloads them for the while. Of several processes, one does the work while the others wait.
func (c cache) fill(ctx context.Context, sourceFolder string) error {
	err := c.verify(c.folder)
	if err == nil {
		return nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		c.log.Warn("the sentence model must be made again", "error", err)
	}
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(c.folder, ".lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	if c.verify(c.folder) == nil {
		return nil // another process has just made it
	}
	if sourceFolder != "" {
		return c.packFrom(sourceFolder)
	}

	downloads := filepath.Join(c.folder, "download")
	if err := os.MkdirAll(downloads, 0o700); err != nil {
		return err
	}
	for _, file := range c.sources {
		if err := file.Download(ctx, downloads, c.log); err != nil {
			return err
		}
	}
	if err := c.packFrom(downloads); err != nil {
		return err
	}
	return os.RemoveAll(downloads)
}

// packFrom gives the file its name only once it is whole.
func (c cache) packFrom(sourceFolder string) error {
	path := filepath.Join(c.folder, PackedFile)
	c.log.Info("packing the sentence model, which is done once", "file", path)
	out, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	if err := errors.Join(c.pack(out, sourceFolder), out.Close()); err != nil {
		return errors.Join(err, os.Remove(out.Name()))
	}
	return os.Rename(out.Name(), path)
}
