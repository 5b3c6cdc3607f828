//go:build image && linux

package main

import (
	"bufio"
	"crypto/x509"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// container is the image's files in a folder, with its settings. make test-image builds the image first.
type container struct {
	root   string
	config v1.Config
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func unpack(t *testing.T) container {
	image, err := tarball.ImageFromPath("../../dist/feedme-image-"+runtime.GOARCH+".tar", nil)
	must(t, err)
	settings, err := image.ConfigFile()
	must(t, err)
	root := t.TempDir()
	must(t, os.Chmod(root, 0o755))
	untar := exec.Command("tar", "-x", "--numeric-owner", "-C", root)
	untar.Stdin = mutate.Extract(image)
	must(t, untar.Run())
	return container{root: root, config: settings.Config}
}

// command runs as the image's user, and sees only its files. It shares the network, so it keeps to loopback.
func (c container) command(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir = c.config.WorkingDir
	command.Env = append(c.config.Env, "FEEDME_LISTEN=127.0.0.1:0", "FEEDME_MEANING=off")
	command.SysProcAttr = &syscall.SysProcAttr{Chroot: c.root, Credential: &syscall.Credential{Uid: user, Gid: user}}
	command.Stderr = t.Output()
	return command
}

func TestTheImageRuns(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can enter the image's files as its user")
	}
	c := unpack(t)
	feedme := c.config.Entrypoint[0]
	healthy := func() bool { return c.command(t, c.config.Healthcheck.Test[1:]...).Run() == nil }

	roots, err := os.ReadFile(filepath.Join(c.root, "etc/ssl/certs/ca-certificates.crt"))
	if err != nil || !x509.NewCertPool().AppendCertsFromPEM(roots) {
		t.Errorf("the image has no certificates (%v)", err)
	}
	must(t, c.command(t, feedme, "demo").Run())
	if healthy() {
		t.Error("it is healthy with no server")
	}

	server := c.command(t, append(c.config.Entrypoint, c.config.Cmd...)...)
	output, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	greeting, err := bufio.NewReader(output).ReadString('\n')
	if err != nil || !strings.Contains(greeting, "/data") || !healthy() {
		t.Errorf("it is not healthy after %q (%v)", greeting, err)
	}
	must(t, c.command(t, feedme, "signin-link", "admin").Run())
	must(t, server.Process.Signal(syscall.SIGTERM))
	must(t, server.Wait())
	if healthy() {
		t.Error("it is healthy after the server has stopped")
	}
}
