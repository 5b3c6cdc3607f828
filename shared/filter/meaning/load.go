package meaning

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"
)

// A Setting is the operator's choice of model: "off", a folder that has it, or empty to download it. The folder may
// hold [PackedFile] or [SourceFiles].
type Setting string

// The settings that are not folders.
const (
	SettingDownload Setting = ""
	SettingOff      Setting = "off"
)

// Load returns the encoder that a setting asks for, once it is ready.
func Load(ctx context.Context, setting Setting, log *slog.Logger) (Encoder, error) {
	return load(ctx, setting, CacheFolder, log)
}

func load(ctx context.Context, setting Setting, cacheFolder func() (string, error), log *slog.Logger) (Encoder, error) {
	if setting == SettingOff {
		return None{}, nil
	}
	folder, err := prepare(ctx, setting, cacheFolder, log)
	if err != nil {
		return nil, err
	}
	return Open(folder)
}

// Start is [Load] for a server, which must not wait for a download. That happens in the background, until ctx ends.
// The encoder is Loading during the first attempt. If that fails, it is Off until a later one succeeds.
func Start(ctx context.Context, setting Setting, dataFolder string, log *slog.Logger) (Encoder, error) {
	attempt := func() (Encoder, error) {
		return load(ctx, setting, func() (string, error) { return serverFolder(dataFolder), nil }, log)
	}
	if setting != SettingDownload {
		return attempt()
	}
	return inBackground(ctx, attempt, log), nil
}

// serverFolder is the cache folder, unless the account can have none, as a service's often cannot.
func serverFolder(dataFolder string) string {
	folder, err := CacheFolder()
	if err == nil {
		err = os.MkdirAll(folder, 0o700)
	}
	if err != nil {
		return filepath.Join(dataFolder, Name)
	}
	return folder
}

const (
	firstRetry   = 15 * time.Second
	longestRetry = time.Hour
)

// background is an encoder that stands for one that is still to be loaded.
type background struct {
	tried  chan struct{} // closed when the first attempt has ended
	loaded atomic.Pointer[Encoder]
}

func inBackground(ctx context.Context, load func() (Encoder, error), log *slog.Logger) *background {
	b := &background{tried: make(chan struct{})}
	go func() {
		err := b.attempt(load)
		close(b.tried)
		for pause := firstRetry; err != nil && ctx.Err() == nil; pause = min(4*pause, longestRetry) {
			log.Warn("alerts are judged by their words alone until the sentence model is here; "+
				"--meaning takes a folder that has it, or off", "error", err, "retry_in", pause)
			select {
			case <-time.After(pause):
				err = b.attempt(load)
			case <-ctx.Done():
			}
		}
		if err == nil {
			log.Info("the sentence model is ready")
		}
	}()
	return b
}

func (b *background) attempt(load func() (Encoder, error)) error {
	encoder, err := load()
	if err != nil {
		return err
	}
	b.loaded.Store(&encoder)
	return nil
}

func (b *background) current() Encoder {
	if encoder := b.loaded.Load(); encoder != nil {
		return *encoder
	}
	return None{}
}

func (b *background) State() State {
	select {
	case <-b.tried:
		return b.current().State()
	default:
		return Loading
	}
}

func (b *background) Encode(ctx context.Context, texts []string) ([]Vector, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	select {
	case <-b.tried:
		return b.current().Encode(ctx, texts)
	case <-ctx.Done():
		return make([]Vector, len(texts)), ctx.Err()
	}
}
