package backup_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/wire"
)

func remote(a *hosttest.App) backup.Remote { return backup.Remote{Client: a.Operator.Client} }

// team is a deployment in use, with enough records for several pages and three deliveries pending.
type team struct {
	*hosttest.App
	ada, bob hosttest.User
	inbox    hosttest.Inbox
	hook     *hosttest.Receiver
}

func newTeam(t *testing.T) *team {
	a := &team{App: hosttest.New(t)}
	a.ada, a.bob = a.User("Ada"), a.User("Bob")
	a.inbox = a.ada.Inbox("builds", a.bob)
	alerts := make([]wire.PushedAlert, 300)
	for i := range alerts {
		alerts[i] = wire.PushedAlert{ID: fmt.Sprint(i), Title: fmt.Sprint("Build ", i), Author: "<CI>"}
	}
	a.inbox.Push(alerts...)
	a.ada.Rate(a.ada.Latest().ID, domain.Up)
	a.bob.Rate(a.bob.Latest().ID, domain.Down)
	_, a.hook = a.ada.Destination(domain.Webhook)
	a.hook.Reply(http.StatusServiceUnavailable, "")
	a.inbox.Push(wire.PushedAlert{Title: "One"}, wire.PushedAlert{Title: "Two"}, wire.PushedAlert{Title: "Three"})
	return a
}

func (a *team) backup() []byte {
	var file bytes.Buffer
	_, err := backup.Write(a.T.Context(), remote(a.App), &file)
	a.Must(err)
	return file.Bytes()
}

// fresh is a deployment as feedme serve first makes it.
func fresh(t *testing.T) *hosttest.App {
	a := hosttest.New(t)
	a.SetClock(hosttest.Start.Add(time.Hour))
	_, err := a.Service.Accounts.EnsureFirstUser(t.Context(), "admin")
	a.Must(err)
	return a
}

func restore(to backup.Deployment, file []byte) error {
	_, err := backup.Restore(context.Background(), to, bytes.NewReader(file))
	return err
}

func userNames(a *hosttest.App) (names []string) {
	for _, user := range hosttest.List[wire.User](a.Operator, "/v1/users") {
		names = append(names, user.Name)
	}
	return slices.Sorted(slices.Values(names))
}

// expectMoved checks that a deployment has all that the team had, and goes on with it.
func (a *team) expectMoved(to *hosttest.App) {
	t := a.T
	t.Helper()
	ada := hosttest.User{Caller: to.With(a.ada.Token)}
	if !reflect.DeepEqual(timeless(ada.History()), timeless(a.ada.History())) || ada.Counts("author:<ci>") != a.ada.Counts("author:<ci>") {
		t.Error("the history or the counts differ")
	}
	if names := userNames(to); !slices.Equal(names, []string{"Ada", "Bob"}) {
		t.Errorf("the users are %v", names)
	}
	a.hook.Reply(http.StatusOK, "")
	to.Advance(time.Minute)
	hosttest.Inbox{Caller: to.With(a.inbox.Token), Inbox: a.inbox.Inbox}.Push(wire.PushedAlert{ID: "7", Title: "Seen"}, wire.PushedAlert{Title: "New"})
	var titles []string
	for _, delivered := range a.hook.Delivered() {
		titles = append(titles, delivered.Title)
	}
	if slices.Sort(titles); !slices.Equal(titles, []string{"New", "One", "Three", "Two"}) {
		t.Errorf("delivered %v", titles)
	}
	ada.Rate(ada.Latest().ID, domain.Up)
	if report := check(to, remote(to)); report.Ratings != 3 || len(report.Differences) > 0 {
		t.Errorf("check: %+v", report)
	}
}

// timeless drops when failing deliveries are next tried, which goes by each deployment's own clock.
func timeless(history []domain.Item) []domain.Item {
	for _, item := range history {
		for i := range item.Deliveries {
			item.Deliveries[i].Until = time.Time{}
			item.Deliveries[i].Text = ""
		}
	}
	return history
}

func expectRefusal(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a refusal that says %q", err, cause)
	}
}

func TestABackupMovesEverything(t *testing.T) {
	a, to := newTeam(t), fresh(t)
	invitation := hosttest.Call[wire.SignInLink](to.Operator, http.MethodPost, "/v1/signin-links", wire.SignInRequest{User: "admin"})
	file := a.backup()
	to.Must(restore(remote(to), file))
	a.expectMoved(to)
	if _, err := to.Service.Accounts.SignIn(t.Context(), filepath.Base(invitation.URL), domain.APIToken, "late"); err == nil {
		t.Error("the new server's first sign-in link still works")
	}
	expectRefusal(t, restore(remote(to), file), "restored here already")
}

// watched is a deployment whose requests pass through a test.
type watched struct {
	backup.Deployment
	reading  func(wire.Selection)
	restored func(wire.BackupPage) error
}

func (w watched) Records(ctx context.Context, want wire.Selection) (wire.Excerpt, error) {
	w.reading(want)
	return w.Deployment.Records(ctx, want)
}

func (w watched) Restore(ctx context.Context, page wire.BackupPage) (wire.Restored, error) {
	restored, err := w.Deployment.Restore(ctx, page)
	return restored, errors.Join(err, w.restored(page))
}

func TestAnInterruptedRestoreGoesOnWhereItStopped(t *testing.T) {
	a, to := newTeam(t), fresh(t)
	file := a.backup()
	expectRefusal(t, restore(watched{Deployment: remote(to), restored: func(wire.BackupPage) error { return io.ErrUnexpectedEOF }}, file), "EOF")

	_, err := to.Service.Accounts.EnsureFirstUser(t.Context(), "admin") // as a restart would
	expectRefusal(t, err, "a restore is unfinished")
	expectRefusal(t, restore(remote(to), a.backup()), "another backup is unfinished")
	_, err = backup.Write(t.Context(), remote(to), io.Discard)
	expectRefusal(t, err, "a restore is unfinished")

	to.Must(restore(remote(to), file))
	a.expectMoved(to)
}

func TestARestoreClobbersNothing(t *testing.T) {
	file := newTeam(t).backup()
	for name, use := range map[string]func(*hosttest.App){
		"a user":          func(a *hosttest.App) { a.User("Eve") },
		"two invitations": func(a *hosttest.App) { a.NewUser(wire.NewUser{Name: "Eve", Invite: true}) },
		"another team": func(a *hosttest.App) {
			a.NewUser(wire.NewUser{Name: "Eve", Team: hosttest.Call[wire.Team](a.Operator, http.MethodPost, "/v1/teams", wire.Named{Name: "Ops"}).ID})
		},
		"an inbox whose maker has left": func(a *hosttest.App) {
			a.User("Eve").Inbox("alerts")
			a.Operator.Do(http.MethodDelete, "/v1/users/Eve", nil)
			a.Advance(time.Hour)
		},
	} {
		t.Run(name, func(t *testing.T) {
			to := fresh(t)
			use(to)
			before := to.Table.Usage().WriteUnits
			if expectRefusal(t, restore(remote(to), file), "in use"); to.Table.Usage().WriteUnits != before {
				t.Error("the refusal wrote")
			}
		})
	}
}

func TestABadFileIsRefusedBeforeAnythingIsSent(t *testing.T) {
	a := newTeam(t)
	file := a.backup()
	unzipped, err := gzip.NewReader(bytes.NewReader(file))
	a.Must(err)
	plain, err := io.ReadAll(unzipped)
	a.Must(err)
	lines := strings.SplitAfter(string(plain), "\n")
	zip := func(text string) []byte {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, err := io.WriteString(w, text)
		a.Must(errors.Join(err, w.Close()))
		return b.Bytes()
	}
	flipped := slices.Clone(file)
	flipped[len(file)-6] ^= 1 // in the checksum
	for name, c := range map[string]struct {
		file  []byte
		cause string
	}{
		"empty":               {nil, "not a backup"},
		"unzipped":            {plain, "gzipped"},
		"cut in half":         {file[:len(file)/2], "cut short"},
		"cut by a byte":       {file[:len(file)-1], "cut short"},
		"a flipped bit":       {flipped, "damaged"},
		"cut after a line":    {zip(lines[0]), "cut short"},
		"the first line gone": {zip(strings.Join(lines[1:], "")), "damaged"},
		"two backups":         {slices.Concat(file, file), "damaged"},
		"a rating log":        {zip(`{"user": "u1", "rating": 1}`), "not a backup"},
		"a line with no end":  {zip(strings.Repeat("a", wire.MaxBackupPageBytes+1)), "damaged"},
		"a newer format":      {zip(`{"format": 99, "records": {"shaped": "otherwise"}}`), "format version 99"},
		"a flood of records":  {zip(`{"format": 1, "backup": "b", "last": true, "records": [` + strings.Repeat("{},", 1<<20) + `{}]}`), "damaged"},
		"an empty key":        {zip(`{"format": 1, "backup": "b", "last": true, "records": [{}]}`), "damaged"},
	} {
		t.Run(name, func(t *testing.T) { expectRefusal(t, restore(nil, c.file), c.cause) })
	}
}

func TestAUserDeletedDuringABackupStaysDeleted(t *testing.T) {
	a, to := newTeam(t), fresh(t)
	var file bytes.Buffer
	_, err := backup.Write(t.Context(), watched{Deployment: remote(a.App), reading: func(want wire.Selection) {
		if want.Part == wire.PartRest && want.Cursor == "" {
			a.Operator.Do(http.MethodDelete, "/v1/users/Bob", nil) // the erasing waits in the queue
		}
	}}, &file)
	a.Must(errors.Join(err, restore(remote(to), file.Bytes())))
	to.Advance(time.Minute)
	if report := check(to, remote(to)); !slices.Equal(userNames(to), []string{"Ada"}) || report.Ratings != 1 || len(report.Differences) > 0 {
		t.Errorf("users %v, check %+v", userNames(to), report)
	}
}

func TestSaveIsPrivateAndKeepsTheOldFileUntilItIsWhole(t *testing.T) {
	a, folder := hosttest.New(t), t.TempDir()
	path := filepath.Join(folder, "backup.gz")
	a.Must(os.WriteFile(path, []byte("old"), 0o644))
	ctx, cancel := context.WithCancel(t.Context())
	_, err := backup.Save(ctx, watched{Deployment: remote(a), reading: func(wire.Selection) { cancel() }}, path)
	files, _ := os.ReadDir(folder)
	if content, _ := os.ReadFile(path); err == nil || string(content) != "old" || len(files) != 1 {
		t.Errorf("a failed backup (%v) left %v, with %q", err, files, content)
	}
	_, err = backup.Save(t.Context(), remote(a), path)
	a.Must(err)
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the file is not private: %v, %v", info.Mode(), err)
	}
	_, err = backup.Save(t.Context(), remote(a), folder)
	expectRefusal(t, err, "name a file")
}
