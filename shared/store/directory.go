package store

import (
	"context"
	"fmt"
	"hash/crc32"
	"strconv"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// The directory tells the schedule step what is due: jobs by time, and feeds by minute slot.
var (
	jobList      = partition(directory, "jobs")
	intervalList = partition(directory, "intervals")
	scheduleKey  = one(directory, "schedule")
)

func dueKey(due time.Time) string { return fmt.Sprintf("%012d", due.Unix()) }

// JobID returns a new id for a job that the schedule step is to send once due has passed.
func JobID(due time.Time) string {
	return dueKey(due.Add(time.Second-1)) + "-" + domain.RandomID(12)
}

func filings(jobs []domain.Job) []table.Write {
	writes := make([]table.Write, len(jobs))
	for i, job := range jobs {
		writes[i] = put(in(jobList, job.ID), job)
	}
	return writes
}

// FileJobs records jobs until FinishJobs.
func (s *Store) FileJobs(ctx context.Context, jobs ...domain.Job) error {
	return s.write(ctx, filings(jobs)...)
}

// FinishJobs forgets jobs.
func (s *Store) FinishJobs(ctx context.Context, jobs ...domain.Job) error {
	writes := make([]table.Write, len(jobs))
	for i, job := range jobs {
		writes[i] = remove(in(jobList, job.ID))
	}
	return s.write(ctx, writes...)
}

// Jobs returns up to limit jobs that are due by then, earliest first, after the one with the given id.
func (s *Store) Jobs(ctx context.Context, by time.Time, after string, limit int) ([]domain.Job, error) {
	due := Span{To: dueKey(by) + "~", After: after, Limit: limit} // "~" sorts after the rest of any id
	return list[domain.Job](ctx, s, due.of(jobList, table.Strong))
}

func slot(every int, minute int64) string {
	return partition(directory, "due", strconv.Itoa(every), strconv.FormatInt(minute%int64(every), 10))
}

// slotKey spreads feeds over the minutes of their interval.
func slotKey(source domain.Source) table.Key {
	name := partition(source.Team, source.ID)
	return in(slot(source.Every(), int64(crc32.ChecksumIEEE([]byte(name)))), name)
}

// reslot returns the writes that move a source between slots. Either may be the zero Source.
func reslot(from, to domain.Source) []table.Write {
	var writes []table.Write
	if from.Every() > 0 && from.Every() != to.Every() {
		writes = append(writes, remove(slotKey(from)))
	}
	if to.Every() > 0 && from.Every() != to.Every() {
		writes = append(writes, put(slotKey(to), domain.FeedRef{Team: to.Team, Source: to.ID}))
		if every := to.Every(); every != domain.DefaultInterval {
			writes = append(writes, put(in(intervalList, strconv.Itoa(every)), every))
		}
	}
	return writes
}

// DueFeeds returns, once each, the feeds whose slot is among the minutes after first, up to last.
// Minutes count from the Unix epoch.
func (s *Store) DueFeeds(ctx context.Context, first, last int64) ([]domain.FeedRef, error) {
	intervals, err := list[int](ctx, s, table.Range{Partition: intervalList})
	if err != nil {
		return nil, err
	}
	var due []domain.FeedRef
	for _, every := range append(intervals, domain.DefaultInterval) {
		from := roundDown(first, every)
		to := roundDown(last, every)
		for minute := to; minute > max(from, to-int64(every)); minute-- {
			feeds, err := list[domain.FeedRef](ctx, s, table.Range{Partition: slot(every, minute)})
			if err != nil {
				return nil, err
			}
			due = append(due, feeds...)
		}
	}
	return due, nil
}

// roundDown gathers the slots of a long interval, five minutes at a time. Each feed is polled as often as
// before, but more of them share an invocation, which is billed for as long as its slowest feed takes.
func roundDown(minute int64, every int) int64 {
	const gathered = 5
	if every < domain.DefaultInterval || every%gathered != 0 {
		return minute
	}
	return minute - minute%gathered
}

// Scheduled returns the last minute whose feeds were sent to be polled, or zero.
func (s *Store) Scheduled(ctx context.Context) (int64, error) {
	minute, err := lookup[int64](ctx, s, scheduleKey)
	return minute.Value, err
}

// SetScheduled records that a minute's feeds were sent to be polled.
func (s *Store) SetScheduled(ctx context.Context, minute int64) error {
	return s.write(ctx, put(scheduleKey, minute))
}
