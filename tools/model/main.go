// Command model makes a folder hold the sentence model's packed file, for make deploy or for a machine that cannot
// download it. The model comes from the folder that FEEDME_MEANING names, or else from the user's cache folder, so
// it is downloaded at most once on a machine.
//
//	go run ./tools/model FOLDER
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"feedme/shared/filter/meaning"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: model FOLDER")
		os.Exit(2)
	}
	if err := install(context.Background(), meaning.Setting(os.Getenv("FEEDME_MEANING")), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "model:", err)
		os.Exit(1)
	}
}

func install(ctx context.Context, setting meaning.Setting, folder string) error {
	if setting == meaning.SettingOff {
		return errors.New("FEEDME_MEANING is off, but the model is needed here; unset it, or name a folder that has the model")
	}
	source, err := meaning.Prepare(ctx, setting, slog.Default())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	return copyFile(filepath.Join(source, meaning.PackedFile), filepath.Join(folder, meaning.PackedFile))
}

// copyFile renames the copy into place, so that make never takes half a file for a finished one.
func copyFile(from, to string) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to+".part", content, 0o644); err != nil {
		return err
	}
	return os.Rename(to+".part", to)
}
