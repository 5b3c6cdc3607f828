package backup

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/store"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// Report is what Check found.
type Report struct {
	Ratings int `json:"ratings"`
	Tallies int `json:"tallies"`
	// Busy counts the tallies that could not be judged, because their ratings changed during the check.
	Busy        int          `json:"busy"`
	Differences []Difference `json:"differences"`
}

// Difference is a counter that is not the sum of the ratings.
type Difference struct {
	Team    string `json:"team"`
	Tally   string `json:"tally"`
	Counter string `json:"counter"`
	Stored  int64  `json:"stored"`
	Sum     int64  `json:"sum"`
}

type tallyName struct{ team, name string }

// Check recomputes the counts from the ratings. The deployment may be serving.
func Check(ctx context.Context, d Deployment) (Report, error) {
	first, err := readCounts(ctx, d, nil)
	if err != nil {
		return Report{}, err
	}
	if report := first.compare(first.stored); len(report.Differences) == 0 {
		return report, nil
	}
	// A rating given during a scan also makes a difference. But one that is the same before and after
	// a scan stood throughout it, and so must the tallies that only such ratings add to.
	middle, err := readCounts(ctx, d, nil)
	if err != nil {
		return Report{}, err
	}
	last, err := readCounts(ctx, d, first.versions)
	if err != nil {
		return Report{}, err
	}
	for name := range first.versions {
		if _, kept := last.versions[name]; !kept {
			return Report{}, errors.New("a deleted user's ratings were erased during the check; run it again")
		}
	}
	return last.compare(middle.stored), nil
}

// counts is one scan of the ratings and tallies.
type counts struct {
	// versions tell whether a rating has changed since another scan.
	versions map[table.Key]int64
	sums     teamTallies
	stored   map[tallyName]domain.Tally
	busy     map[tallyName]bool
}

// readCounts also notes the tallies of ratings that have changed since the earlier versions, if given.
func readCounts(ctx context.Context, d Deployment, earlier map[table.Key]int64) (counts, error) {
	c := counts{
		versions: map[table.Key]int64{},
		sums:     teamTallies{},
		stored:   map[tallyName]domain.Tally{},
		busy:     map[tallyName]bool{},
	}
	_, err := scan(ctx, d, wire.Selection{Part: wire.PartCounts}, func(item table.Item, _ time.Time) error {
		record := store.Describe(item.Key)
		if record.KindName == "tally" {
			c.stored[tallyName{record.Team, record.OwnerID}] = item.Counters
			return nil
		}
		rating, err := store.Decode[domain.Rating](item)
		if err != nil {
			return err
		}
		c.versions[item.Key] = item.Version
		c.sums.add(record.Team, rating)
		if earlier != nil && earlier[item.Key] != item.Version {
			for _, name := range filter.Parse(rating.Alert).TallyNames(rating.User) {
				c.busy[tallyName{record.Team, name}] = true
			}
		}
		return nil
	})
	return c, err
}

// compare sets the sums of the ratings against stored tallies, which may come from another scan.
func (c counts) compare(stored map[tallyName]domain.Tally) Report {
	report := Report{Ratings: len(c.versions), Tallies: len(stored), Busy: len(c.busy), Differences: []Difference{}}
	note := func(t tallyName, counter string) {
		d := Difference{
			Team: t.team, Tally: t.name, Counter: counter,
			Stored: stored[t][counter], Sum: c.sums[t.team][t.name][counter],
		}
		if d.Stored != d.Sum && !c.busy[t] {
			report.Differences = append(report.Differences, d)
		}
	}
	for t, tally := range stored {
		for counter := range tally {
			note(t, counter)
		}
	}
	for team, tallies := range c.sums {
		for name, tally := range tallies {
			for counter := range tally {
				note(tallyName{team, name}, counter)
			}
		}
	}
	slices.SortFunc(report.Differences, func(a, b Difference) int {
		return cmp.Or(cmp.Compare(a.Team, b.Team), cmp.Compare(a.Tally, b.Tally), cmp.Compare(a.Counter, b.Counter))
	})
	report.Differences = slices.Compact(report.Differences)
	return report
}
