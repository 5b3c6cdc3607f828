//go:build aws

// Package awstest runs the AWS deployment without an account: the synthesized template, moto, and the
// real binaries under Lambda's runtime interface emulator. make test-aws builds and installs what it needs.
package awstest

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const synthesized = "cdk.out/FeedMe.template.json"

// motoAddress is set by TestMain.
var motoAddress string

func TestMain(m *testing.M) {
	err := os.Chdir("../..")
	if err == nil {
		motoAddress = freeAddresses(1)[0]
		_, port, _ := net.SplitHostPort(motoAddress)
		var stop func()
		if stop, err = serve(exec.Command(python("python"), "tools/run_moto.py", "--host", "127.0.0.1", "--port", port), motoAddress); err == nil {
			defer stop()
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "moto did not start; run these tests with make test-aws:", err)
		os.Exit(1)
	}
	m.Run()
}

// tool returns the path of one that make has installed.
func tool(path string) string { return filepath.Join(cmp.Or(os.Getenv("TOOLS"), ".tools"), path) }

func python(command string) string { return tool("python/bin/" + command) }

func freeAddresses(n int) (addresses []string) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			panic(err)
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().String())
	}
	return addresses
}

// stopPatience is how long a server has to exit before it is killed. SAM has been seen to stop listening on
// SIGTERM and never exit.
const stopPatience = 10 * time.Second

// serve starts a server and waits until it listens. Stopping it ends whatever it has started too.
func serve(server *exec.Cmd, address string) (stop func(), err error) {
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM} // Ctrl-C misses the group
	server.WaitDelay = stopPatience                                                      // for output that a child outside the group still holds open
	if err := server.Start(); err != nil {
		return nil, err
	}
	// These calls fail only if the processes have ended already.
	signal := func(s syscall.Signal) { _ = syscall.Kill(-server.Process.Pid, s) }
	stop = func() {
		signal(syscall.SIGTERM) // on which the emulator ends its function too
		overdue := time.AfterFunc(stopPatience, func() { signal(syscall.SIGKILL) })
		defer overdue.Stop()
		_ = server.Wait()
		signal(syscall.SIGKILL) // make may have exited before SAM
	}
	_, err = backoff.Retry(context.Background(), func() (net.Conn, error) {
		connection, err := net.Dial("tcp", address)
		if err == nil {
			err = connection.Close()
		}
		return connection, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(20*time.Millisecond)), backoff.WithMaxElapsedTime(time.Minute))
	if err != nil {
		stop()
	}
	return stop, err
}

// offline is the whole environment of a tool, whose calls to AWS then go to endpoint.
func offline(t *testing.T, endpoint, caller string) []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(),
		"AWS_ENDPOINT_URL=" + endpoint, "AWS_ACCESS_KEY_ID=" + caller, "AWS_SECRET_ACCESS_KEY=local",
		"AWS_REGION=us-east-1", "AWS_DEFAULT_REGION=us-east-1", "AWS_EC2_METADATA_DISABLED=true", "SAM_CLI_TELEMETRY=0",
	}
}

// run returns what a command prints.
func run(t *testing.T, env []string, name string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), name, args...)
	var complaints strings.Builder
	command.Env, command.Stderr = env, &complaints
	out, err := command.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", name, args, err, out, &complaints)
	}
	return string(out)
}

// built returns the path of one of our commands.
func built(t *testing.T, pkg string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(pkg))
	run(t, nil, "go", "build", "-o", path, pkg)
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readAll(r io.Reader) []byte {
	data, _ := io.ReadAll(r) // a short body fails where it is decoded
	return data
}
