// Command model puts the sentence model's files in a folder, for make deploy and make test-model.
// It copies them from the user's cache folder, so that they are downloaded at most once on a machine.
//
//	go run ./tools/model FOLDER
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"feedme/shared/filter/meaning"
	"feedme/shared/filter/meaning/bert"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: model FOLDER")
		os.Exit(2)
	}
	if err := install(context.Background(), os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "model:", err)
		os.Exit(1)
	}
}

func install(ctx context.Context, folder string) error {
	cache, err := meaning.CacheFolder()
	if err != nil {
		return err
	}
	if err := meaning.Download(ctx, cache, slog.Default()); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, name := range []string{bert.VocabularyFile, bert.WeightsFile} {
		if err := copyFile(filepath.Join(cache, name), filepath.Join(folder, name)); err != nil {
			return err
		}
	}
	return nil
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
