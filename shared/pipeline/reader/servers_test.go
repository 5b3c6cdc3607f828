//go:build readers && unix

package reader_test

import (
	"errors"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"feedme/shared/host/hosttest"
)

// TestJourneyOnMiniflux starts the program in FEEDME_MINIFLUX on loopback, with a database of its own.
func TestJourneyOnMiniflux(t *testing.T) {
	const username, password = "ada", "correct-horse"
	database := startPostgres(t)
	address := freeAddress(t)
	server := exec.Command(os.Getenv("FEEDME_MINIFLUX"))
	server.Env = []string{
		"DATABASE_URL=" + database, "LISTEN_ADDR=" + address, "RUN_MIGRATIONS=1", "LOG_LEVEL=warning",
		"CREATE_ADMIN=1", "ADMIN_USERNAME=" + username, "ADMIN_PASSWORD=" + password,
		"DISABLE_SCHEDULER_SERVICE=1", "FETCHER_ALLOW_PRIVATE_NETWORKS=1",
	}
	start(t, server)
	await(t, "Miniflux", func() bool { return call(http.MethodGet, "http://"+address+"/healthcheck") == nil })
	// Only Miniflux's pages can turn the API on. This does as they would, with the password that is hashed already.
	run(t, exec.Command(postgresProgram("psql"), database, "-c", `UPDATE integrations SET googlereader_enabled = true,
		googlereader_username = username, googlereader_password = password FROM users WHERE users.id = user_id`))

	refresh := "http://" + username + ":" + password + "@" + address + "/v1/feeds/1/refresh"
	journey(t, hosttest.New(t), account{
		url: "http://" + address + "/unread", username: username, password: password,
		fetchFeeds: func() { must(t, call(http.MethodPut, refresh)) },
	})
}

// TestJourneyOnYourReader uses an empty account at a reader that runs on this machine.
func TestJourneyOnYourReader(t *testing.T) {
	if os.Getenv("READER_URL") == "" {
		t.Skip("set READER_URL, READER_USERNAME, READER_PASSWORD, and in READER_FETCH a command that fetches its feeds")
	}
	journey(t, hosttest.New(t), account{
		url: os.Getenv("READER_URL"), username: os.Getenv("READER_USERNAME"), password: os.Getenv("READER_PASSWORD"),
		fetchFeeds: func() { run(t, exec.Command("sh", "-c", os.Getenv("READER_FETCH"))) },
	})
}

// startPostgres returns the connection string of a new database, which listens on a socket in its own folder.
func startPostgres(t *testing.T) string {
	folder, err := os.MkdirTemp("", "postgres") // t.TempDir's parent is closed to other users
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(folder)) })
	owner := &syscall.SysProcAttr{}
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		nobody, err := user.Lookup("nobody")
		must(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		must(t, os.Chown(folder, uid, gid))
		owner.Credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(postgresProgram(program), args...)
		cmd.SysProcAttr = owner
		cmd.Dir = folder
		return cmd
	}
	run(t, command("initdb", "--pgdata=.", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync"))
	start(t, command("postgres", "-D", ".", "-k", folder, "-c", "listen_addresses=", "-c", "fsync=off"))
	await(t, "PostgreSQL", func() bool { return command("pg_isready", "--host", folder, "--username=postgres").Run() == nil })
	return "host=" + folder + " user=postgres dbname=postgres sslmode=disable"
}

// postgresProgram looks where Debian keeps PostgreSQL's programs, and otherwise leaves the name to PATH.
func postgresProgram(name string) string {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/" + name)
	if len(found) == 0 {
		return name
	}
	return found[len(found)-1]
}

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
}

// start runs a server until the test ends.
func start(t *testing.T, server *exec.Cmd) {
	server.Stderr = t.Output()
	must(t, server.Start())
	t.Cleanup(func() {
		must(t, server.Process.Signal(os.Interrupt))
		_ = server.Wait() // its status after a signal says nothing
	})
}

func await(t *testing.T, what string, ready func() bool) {
	for deadline := time.Now().Add(2 * time.Minute); !ready(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not start", what)
		}
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func call(method, address string) error {
	request, err := http.NewRequest(method, address, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return errors.New(response.Status)
	}
	return nil
}
