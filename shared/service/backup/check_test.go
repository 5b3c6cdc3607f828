package backup_test

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/service/backup"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

func check(a *hosttest.App, d backup.Deployment) backup.Report {
	report, err := backup.Check(a.T.Context(), d)
	a.Must(err)
	return report
}

// spoil adds a like that nobody gave to a feature.
func spoil(a *hosttest.App, feature string) backup.Difference {
	key := table.Key{Partition: "default/tally/" + feature, Sort: "-"}
	a.Must(a.Table.Transact(a.T.Context(), table.Write{Action: table.Add, Item: table.Item{Key: key, Counters: domain.Tally{"u": 1}}}))
	return backup.Difference{Team: "default", Tally: feature, Counter: "u", Stored: 1}
}

func TestCheckReportsADifferenceAndARestoreMendsIt(t *testing.T) {
	a, to := newTeam(t), fresh(t)
	want := spoil(a.App, "author:eve")
	a.Must(a.Table.Transact(t.Context(), table.Write{Action: table.Delete, Item: table.Item{Key: table.Key{Partition: "default/tally/word:build", Sort: "-"}}}))
	found := check(a.App, remote(a.App)).Differences
	if len(found) < 5 || found[0] != want || found[1].Tally != "word:build" || found[1].Stored != 0 {
		t.Errorf("found %+v", found)
	}
	to.Must(restore(remote(to), a.backup()))
	if found := check(to, remote(to)).Differences; len(found) > 0 {
		t.Errorf("after a restore: %+v", found)
	}
}

// torn is a deployment in which something happens between the reading of the ratings and of the tallies.
type torn struct {
	backup.Deployment
	meanwhile func()
}

func (d torn) Records(ctx context.Context, want wire.Selection) (wire.Excerpt, error) {
	page, err := d.Deployment.Records(ctx, want)
	if err != nil {
		return page, err
	}
	d.meanwhile()
	later, err := d.Deployment.Records(ctx, want)
	var records []wire.Record
	for kind, from := range map[string]wire.Excerpt{"/ratings/": page, "/tally/": later} {
		for _, record := range from.Records {
			if strings.Contains(record.Partition, kind) {
				records = append(records, record)
			}
		}
	}
	page.Records = records
	return page, err
}

func TestCheckTellsRatingsUnderWayFromDamage(t *testing.T) {
	a := hosttest.New(t)
	ada := a.User("Ada")
	ada.Inbox("builds").Push(wire.PushedAlert{Title: "Build failed"})
	want, thumb := spoil(a, "author:eve"), domain.Up
	report := check(a, torn{remote(a), func() {
		thumb = -thumb
		ada.Rate(ada.Latest().ID, thumb)
	}})
	if !reflect.DeepEqual(report.Differences, []backup.Difference{want}) || report.Busy == 0 {
		t.Errorf("got %+v", report)
	}
}

func TestTheLargestPageFitsLambda(t *testing.T) {
	a, to := hosttest.New(t), fresh(t)
	a.User("Ada")
	// Nothing grows more in JSON than a "<" does.
	counters := domain.Tally{}
	for i := range 250 {
		counters[fmt.Sprint(strings.Repeat("<", 1000), i)] = 1
	}
	for day := range 5 {
		_, err := a.Table.Write(t.Context(), table.Write{Item: table.Item{Key: table.Key{Partition: "default/days", Sort: fmt.Sprint(day)}, Counters: counters}})
		a.Must(err)
	}
	largest := 0
	a.Must(restore(watched{Deployment: remote(to), restored: func(page wire.BackupPage) error {
		body, _ := json.Marshal(page)
		event, err := json.Marshal(string(body)) // Lambda carries a body as a JSON string
		largest = max(largest, len(event))
		return err
	}}, (&team{App: a}).backup()))
	if largest < 3<<20 || largest > 5<<20 {
		t.Errorf("the largest request has %d bytes", largest)
	}
}
