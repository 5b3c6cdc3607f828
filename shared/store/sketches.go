package store

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// A team's sketches are a log of numbered pages. A page is written only under the number that follows the last, so
// every process sees one order, and catches up by reading what follows the last page that it knows. Of two tellings
// that arrive at once, the later in that order is therefore sure to see the other.

// sketchLog names the encoder, since another one's meanings cannot be compared.
func sketchLog(team string) string { return partition(team, "sketches", domain.Encoder) }

// SketchPage is the number of a page. Its upper bits are the hour in which it was written, so the numbers go on
// rising after all pages have expired, and a read can skip those that have.
type SketchPage int64

func firstPageAt(t time.Time) SketchPage { return SketchPage(t.Unix() / 3600 << 24) }

func (p SketchPage) sortKey() string { return fmt.Sprintf("%012x", int64(p)) }

// SketchesAfter returns the sketches that follow a page and were written since some time, oldest first, with the
// number of the last page. Of more than about limit, it returns the latest. It may lag a moment behind the
// writes, which AppendSketches then notices.
func (s *Store) SketchesAfter(
	ctx context.Context, team string, after SketchPage, since time.Time, limit int,
) (sketches []domain.Sketch, last SketchPage, err error) {
	span := Span{From: max(after+1, firstPageAt(since)).sortKey(), Reverse: true, Limit: 500}
	last = after
	for {
		items, err := s.table.Query(ctx, span.of(sketchLog(team), table.Eventual))
		if err != nil {
			return nil, 0, failed("listing", sketchLog(team), err)
		}
		for _, item := range items {
			number, err := strconv.ParseInt(item.Sort, 16, 64)
			if err != nil {
				return nil, 0, failed("listing", sketchLog(team), err)
			}
			page, err := decode[[]domain.Sketch](item)
			if err != nil {
				return nil, 0, err
			}
			last = max(last, SketchPage(number))
			slices.Reverse(page.Value)
			sketches = append(sketches, page.Value...)
			span.After = item.Sort
		}
		if len(items) < span.Limit || len(sketches) >= limit {
			slices.Reverse(sketches)
			return sketches, last, nil
		}
	}
}

// AppendSketches writes the page that follows the last, to be kept for some time, and returns its number. It fails
// with ErrChanged if another process has done so first.
func (s *Store) AppendSketches(
	ctx context.Context, team string, last SketchPage, sketches []domain.Sketch, keep time.Duration,
) (SketchPage, error) {
	next := max(last+1, firstPageAt(s.now()))
	write := putIf(table.Absent, in(sketchLog(team), next.sortKey()), sketches)
	return next, s.commit(ctx, expiring(write, s.now().Add(keep)))
}

// EraseSketches takes the sketches of a deleted user's private feeds out of their team's log.
func (s *Store) EraseSketches(ctx context.Context, team, user string) (done bool, err error) {
	isTheirs := func(sketch domain.Sketch) bool { return sketch.Owner == user }
	span := Span{Limit: 500}
	for {
		items, err := s.table.Query(ctx, span.of(sketchLog(team), table.Strong))
		if err != nil {
			return false, failed("listing", sketchLog(team), err)
		}
		for _, item := range items {
			span.After = item.Sort
			page, err := decode[[]domain.Sketch](item)
			if err != nil {
				return false, err
			}
			if !slices.ContainsFunc(page.Value, isTheirs) {
				continue
			}
			rest := putIf(page.unchanged(), item.Key, slices.DeleteFunc(page.Value, isTheirs))
			if err := s.commit(ctx, expiring(rest, item.Expires)); err != nil {
				return false, err
			}
		}
		if len(items) < span.Limit {
			return true, nil
		}
	}
}
