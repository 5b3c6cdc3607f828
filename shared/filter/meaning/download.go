package meaning

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"time"
)

// stallLimit is how long a download may go without a byte. The whole may take any time, as some links are slow.
const stallLimit = time.Minute

var errStalled = errors.New("nothing arrived for a minute")

// Download makes sure that a folder has the file, and logs the progress if it must be fetched. The file gets its
// name only once it is whole and its hash is right. Until then it is NAME.part, which a later call carries on with.
// Only one process at a time may download to a folder.
func (f File) Download(ctx context.Context, folder string, log *slog.Logger) error {
	path := filepath.Join(folder, f.Name)
	if f.verify(path) == nil {
		return nil
	}
	partial := path + ".part"
	if err := f.fetchRest(ctx, partial, log); err != nil {
		return fmt.Errorf("download %s: %w", f.URL, err)
	}
	if err := f.verify(partial); err != nil {
		return errors.Join(fmt.Errorf("download %s: %w", f.URL, err), os.Remove(partial))
	}
	return os.Rename(partial, path)
}

// fetchRest appends what the partial file still lacks.
func (f File) fetchRest(ctx context.Context, partial string, log *slog.Logger) error {
	out, err := os.OpenFile(partial, os.O_CREATE|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer out.Close()
	have, err := out.Seek(0, io.SeekEnd)
	if err != nil || have >= f.Size {
		return err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(errStalled) })
	defer stall.Stop()

	response, err := getFrom(ctx, f.URL, have)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK { // the server ignored the range
		have = 0
	}
	meter := &progress{file: f, have: have, stall: stall, log: log}
	meter.report()
	rest := io.LimitReader(response.Body, f.Size-have)
	if _, err := io.Copy(io.MultiWriter(io.NewOffsetWriter(out, have), meter), rest); err != nil {
		return err
	}
	return out.Close()
}

// getFrom asks for a file from an offset on. The address is the operator's and no user's, so it needs no guarded client.
func getFrom(ctx context.Context, url string, offset int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	if offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusPartialContent {
		response.Body.Close()
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return response, nil
}

// progress is told of the bytes that arrive. It logs a line for each 10 MB, and keeps the stall timer from firing.
type progress struct {
	file  File
	have  int64
	stall *time.Timer
	log   *slog.Logger
}

func (p *progress) Write(data []byte) (int, error) {
	const step = 10_000_000
	before := p.have
	p.have += int64(len(data))
	p.stall.Reset(stallLimit)
	if p.have/step > before/step {
		p.report()
	}
	return len(data), nil
}

func (p *progress) report() {
	done := fmt.Sprintf("%d%% of %.1f MB", 100*p.have/p.file.Size, float64(p.file.Size)/1e6)
	p.log.Info("downloading the sentence model", "file", p.file.Name, "done", done)
}
