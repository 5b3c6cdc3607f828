package meaning

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

var quiet = slog.New(slog.DiscardHandler)

func TestCallsWaitWhileTheModelLoads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := func() (Encoder, error) {
			time.Sleep(time.Minute)
			return StandIn{}, nil
		}
		encoder := inBackground(t.Context(), slow, quiet)
		impatient, cancel := context.WithTimeout(t.Context(), 30*time.Second)
		defer cancel()
		vectors, err := encoder.Encode(impatient, []string{"one"})
		if !errors.Is(err, context.DeadlineExceeded) || vectors[0] != nil || encoder.State() != Loading {
			t.Errorf("after 30 s: %v, %v", err, encoder.State())
		}
		if mustEncode(t, encoder, "one")[0] == nil || encoder.State() != Ready {
			t.Errorf("after the download: %v", encoder.State())
		}
	})
}

func TestAFailedDownloadMeansOffUntilARetrySucceeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		online := time.Now().Add(time.Minute)
		load := func() (Encoder, error) {
			if time.Now().Before(online) {
				return nil, errors.New("no network")
			}
			return StandIn{}, nil
		}
		encoder := inBackground(t.Context(), load, quiet)
		if _, err := encoder.Encode(t.Context(), []string{"one"}); !errors.Is(err, ErrOff) || encoder.State() != Off {
			t.Errorf("offline: %v, %v", err, encoder.State())
		}
		time.Sleep(2 * time.Minute)
		if encoder.State() != Ready {
			t.Errorf("online: %v", encoder.State())
		}
	})
}

func TestAServerWithNoCacheFolderUsesItsDataFolder(t *testing.T) {
	for _, variable := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(variable, "")
	}
	if got := serverFolder("data"); got != filepath.Join("data", Name) {
		t.Errorf("got %s", got)
	}
}

func TestAFolderWithoutTheModelSaysWhereToGetIt(t *testing.T) {
	_, err := Start(t.Context(), Setting(t.TempDir()), t.TempDir(), quiet)
	if err == nil || !strings.Contains(err.Error(), "/resolve/"+revision+"/tokenizer.json") {
		t.Errorf("got %v", err)
	}
}
