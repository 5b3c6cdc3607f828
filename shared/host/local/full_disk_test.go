//go:build linux || darwin

package local

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// fillDisk makes the kernel refuse to let any file of this process grow past a size.
func fillDisk(t *testing.T, size uint64) (free func()) {
	var old syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &old); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: old.Max}); err != nil {
		t.Fatal(err)
	}
	free = func() { _ = syscall.Setrlimit(syscall.RLIMIT_FSIZE, &old) } // it was allowed before
	t.Cleanup(free)
	return free
}

func TestAFullDiskRefusesNewWorkAndLosesNone(t *testing.T) {
	data := t.TempDir()
	s := openIdle(t, data)
	s.followInbox()
	free := fillDisk(t, 1<<20)
	accepted := 0
	var refusal error
	for refusal == nil && accepted < 5000 {
		alerts := make([]wire.PushedAlert, 20)
		for i := range alerts {
			alerts[i] = wire.PushedAlert{ID: fmt.Sprint(accepted + i), Title: "Build failed", Summary: strings.Repeat("log ", 400)}
		}
		if _, refusal = client.Call[client.None](t.Context(), s.sender, http.MethodPost, s.pushPath, alerts); refusal == nil {
			accepted += len(alerts)
		}
	}
	s.drain() // the accepted alerts meet the full disk too
	_, reading := client.List[domain.Item](t.Context(), s.user, "/v1/alerts", 0)
	closing := s.Close()
	restarted := openIdle(t, data)
	free() // before anything is reported, since the test's output may be a file
	if problem, ok := errors.AsType[*wire.Problem](refusal); !ok || problem.Status < http.StatusInternalServerError || reading != nil || closing != nil {
		t.Fatalf("after %d alerts: pushing %v, reading %v, closing %v", accepted, refusal, reading, closing)
	}

	restarted.drain()
	s.user.BaseURL = restarted.operator.BaseURL
	if history, err := client.List[domain.Item](t.Context(), s.user, "/v1/alerts", 0); err != nil || len(history) != accepted || accepted == 0 {
		t.Errorf("%d of %d accepted alerts were decided: %v", len(history), accepted, err)
	}
}
