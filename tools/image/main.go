// Command image packs a feedme binary for Linux as a container image, in a file that docker load and
// podman load take. It needs no daemon and no base image.
//
//	go run ./tools/image BINARY ARCH FILE
package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// tag is the name that compose.yaml uses.
const tag = "localhost/feedme:latest"

// user is the id of both the user and the group, the one that images commonly call nonroot.
const user = 65532

var config = v1.Config{
	User:       fmt.Sprintf("%d:%[1]d", user),
	Entrypoint: []string{"/bin/feedme"},
	Cmd:        []string{"serve"},
	WorkingDir: "/data",
	Env: []string{
		"PATH=/bin",
		"HOME=/data",
		"FEEDME_DATA=/data",
		"FEEDME_LISTEN=:8080",
		"XDG_CACHE_HOME=/data/cache", // so that the sentence model is downloaded once
	},
	ExposedPorts: map[string]struct{}{"8080/tcp": {}},
	Volumes:      map[string]struct{}{"/data": {}},
	Healthcheck: &v1.HealthConfig{
		Test:        []string{"CMD", "/bin/feedme", "health"},
		Interval:    30 * time.Second,
		Timeout:     10 * time.Second,
		StartPeriod: time.Minute,
	},
}

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: image BINARY ARCH FILE")
		os.Exit(2)
	}
	if err := write(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "image:", err)
		os.Exit(1)
	}
}

func write(binary, arch, path string) error {
	files, err := archive(binary)
	if err != nil {
		return fmt.Errorf("packing the files: %w", err)
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(files)), nil
	})
	if err != nil {
		return fmt.Errorf("making the layer: %w", err)
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS:           "linux",
		Architecture: arch,
		RootFS:       v1.RootFS{Type: "layers"},
		Config:       config,
	})
	if err != nil {
		return fmt.Errorf("configuring the image: %w", err)
	}
	image, err = mutate.AppendLayers(image, layer)
	if err != nil {
		return fmt.Errorf("adding the layer: %w", err)
	}
	return tarball.WriteToFile(path, name.MustParseReference(tag, name.WithDefaultRegistry("")), image)
}
