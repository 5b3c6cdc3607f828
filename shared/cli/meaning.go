package cli

import (
	"context"
	"fmt"
	"log/slog"
	"path/filepath"

	"feedme/shared/filter/meaning"
)

// meaningFlag is the flag of every command that runs the filter.
type meaningFlag struct {
	Meaning meaning.Setting `env:"FEEDME_MEANING" placeholder:"off|DIR" help:"A folder that has the sentence model, or off to judge by words alone. By default it is downloaded once (220 MB)."`
}

// forStudy returns the encoder once it is ready, so that a study's figures never depend on a download's speed.
// It keeps vectors on disk, since a log is usually replayed many times.
func (f meaningFlag) forStudy(ctx context.Context, con *console) (meaning.Encoder, error) {
	encoder, err := meaning.Load(ctx, f.Meaning, slog.New(slog.NewTextHandler(con.err, nil)))
	if err != nil {
		return nil, fmt.Errorf("%w; --meaning takes a folder that has the model, or off", err)
	}
	folder, err := meaning.CacheFolder()
	if err != nil || encoder.State() == meaning.Off {
		return encoder, nil // without a cache folder it is only slower
	}
	return meaning.OnDisk(encoder, filepath.Join(folder, "vectors.db")), nil
}
