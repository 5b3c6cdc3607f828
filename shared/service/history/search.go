package history

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/internal/text"
	"feedme/shared/service/internal/listing"
	"feedme/shared/store"
	"feedme/shared/wire"
)

// A search reads candidates a batch at a time, and keeps those that match its filter. An index supplies them where
// the filter names a link, a source, a topic or a thumb. Words and verdicts have none, so they are looked for in
// the whole history, in order, and one request gives up after maxScan candidates and returns a cursor.
const (
	maxScan   = 5000
	scanBatch = 500
	// maxIndexedSources is the most sources of a topic whose indexes are read. More are busy enough to scan for.
	maxIndexedSources = 50
)

// search is one request for a part of a user's history.
type search struct {
	store  *store.Store
	user   domain.User
	filter wire.HistoryFilter

	// sources, unless nil, are the only ones that match.
	sources map[string]bool
	// link or words is set if the filter has text.
	link  string
	words *text.Search
}

// candidates returns a span of decisions, and the cursor after them, which is "" if there are no more.
type candidates func(ctx context.Context, span store.Span) (batch []store.Outline, next string, err error)

func (s *Service) newSearch(ctx context.Context, user domain.User, filter wire.HistoryFilter) (*search, error) {
	query := &search{store: s.Store, user: user, filter: filter, link: duplicate.Pasted(filter.Text)}
	if query.link == "" {
		query.words = text.NewSearch(filter.Text)
	} else if err := query.keepSignsOfLink(ctx); err != nil {
		return nil, err
	}
	if filter.Near && query.link == "" {
		return nil, domain.ErrInvalid.Errorf("near needs a link in q")
	}
	if filter.Source != "" {
		query.sources = map[string]bool{filter.Source: true}
	}
	if filter.Topic == "" {
		return query, nil
	}
	subs, err := s.Store.Subscriptions(ctx, user.Team, user.ID)
	if err != nil {
		return nil, err
	}
	query.sources = map[string]bool{}
	isTopic := func(topic string) bool { return strings.EqualFold(topic, filter.Topic) }
	for _, sub := range subs {
		if slices.ContainsFunc(sub.Topics, isTopic) && (filter.Source == "" || filter.Source == sub.Source) {
			query.sources[sub.Source] = true
		}
	}
	return query, nil
}

// keepSignsOfLink gives the link back the punctuation that was pasted after it, if an alert's link ends so.
func (q *search) keepSignsOfLink(ctx context.Context) error {
	for _, link := range duplicate.PastedWithSigns(q.filter.Text) {
		isLink := func(links []string) bool { return duplicate.Compare(link, links) > duplicate.Near }
		latest := store.Span{Reverse: true, Limit: scanBatch}
		alerts, _, err := q.store.AlertsOfLink(ctx, q.user.Team, link, latest, isLink)
		if err != nil {
			return err
		}
		if len(alerts) > 0 {
			q.link = link
			return nil
		}
	}
	return nil
}

// page returns a page of matches, and the cursor of the next.
func (q *search) page(ctx context.Context, paging wire.Paging) (found []Entry, next string, err error) {
	read, err := q.bestCandidates(ctx)
	if err != nil {
		return nil, "", err
	}
	span := store.Span{After: paging.Cursor, Reverse: true, Limit: paging.Size()}
	if !q.filter.Since.IsZero() {
		span.From = domain.FirstAlertID(q.filter.Since)
	}
	if q.filter.Sort == wire.ByScore {
		read, err = q.ranked(ctx, read, span.From)
		if err != nil {
			return nil, "", err
		}
	}
	for scanned := 0; scanned < maxScan && len(found) < paging.Size(); {
		batch, next, err := read(ctx, span)
		if err != nil {
			return nil, "", err
		}
		matches, err := q.matches(ctx, batch)
		if err != nil {
			return nil, "", err
		}
		found = append(found, matches...)
		scanned += span.Limit
		span.After = next
		span.Limit = scanBatch
		if next == "" {
			break
		}
	}
	if len(found) > paging.Size() {
		found = found[:paging.Size()]
		return found, found[len(found)-1].Alert.ID, nil
	}
	return found, span.After, nil
}

// bestCandidates chooses the narrowest list that has every match.
func (q *search) bestCandidates(ctx context.Context) (candidates, error) {
	fewSources := q.sources != nil && len(q.sources) <= maxIndexedSources
	thumb, byRating := q.filter.Thumb()
	switch {
	case q.link == "" && byRating && thumb != domain.Withdrawn:
		return q.fromIndex(q.ratedAlerts), nil
	case q.link == "" && !fewSources:
		return q.wholeHistory, nil
	}
	indexed, err := q.store.Indexed(ctx, q.user)
	switch {
	case err != nil || !indexed:
		return q.wholeHistory, err
	case q.link != "":
		return q.linkedAlerts, nil
	default:
		return q.fromIndex(q.sourcesAlerts), nil
	}
}

func (q *search) wholeHistory(ctx context.Context, span store.Span) ([]store.Outline, string, error) {
	batch, err := q.store.Outlines(ctx, q.user, span)
	if err != nil || len(batch) < span.Limit {
		return batch, "", err
	}
	return batch, batch[len(batch)-1].Alert, nil
}

// fromIndex makes candidates of those alerts of an index that are in the user's history.
func (q *search) fromIndex(index func(context.Context, store.Span) ([]string, error)) candidates {
	return func(ctx context.Context, span store.Span) ([]store.Outline, string, error) {
		alerts, err := index(ctx, span)
		if err != nil {
			return nil, "", err
		}
		batch, err := q.store.OutlinesByID(ctx, q.user, alerts)
		if err != nil || len(alerts) < span.Limit {
			return batch, "", err
		}
		return batch, alerts[len(alerts)-1], nil
	}
}

func (q *search) ratedAlerts(ctx context.Context, span store.Span) ([]string, error) {
	return q.store.RatedAlerts(ctx, q.user, span)
}

func (q *search) linkedAlerts(ctx context.Context, span store.Span) ([]store.Outline, string, error) {
	alerts, next, err := q.store.AlertsOfLink(ctx, q.user.Team, q.link, span, q.linksMatch)
	if err != nil {
		return nil, "", err
	}
	batch, err := q.store.OutlinesByID(ctx, q.user, alerts)
	return batch, next, err
}

func (q *search) sourcesAlerts(ctx context.Context, span store.Span) ([]string, error) {
	var all []string
	for source := range q.sources {
		alerts, err := q.store.AlertsOfSource(ctx, q.user.Team, source, span)
		if err != nil {
			return nil, err
		}
		all = append(all, alerts...)
	}
	slices.Sort(all)
	slices.Reverse(all)
	return all[:min(len(all), span.Limit)], nil
}

var errTooManyToRank = domain.ErrInvalid.Errorf(
	"at most %d alerts can be sorted by score; choose a shorter time, or one source", wire.MaxRanked)

// ranked reads the latest candidates, from an alert id on, and serves them best first.
func (q *search) ranked(ctx context.Context, read candidates, from string) (candidates, error) {
	all, more, err := read(ctx, store.Span{From: from, Reverse: true, Limit: wire.MaxRanked})
	if err != nil {
		return nil, err
	}
	if more != "" && from != "" {
		return nil, errTooManyToRank
	}
	scores := make(map[string]float32, len(all))
	for _, outline := range all {
		gist, err := outline.Gist()
		if err != nil {
			return nil, err
		}
		scores[outline.Alert] = gist.Score()
	}
	slices.SortFunc(all, func(a, b store.Outline) int {
		return cmp.Or(cmp.Compare(scores[b.Alert], scores[a.Alert]), strings.Compare(b.Alert, a.Alert))
	})
	return func(_ context.Context, span store.Span) ([]store.Outline, string, error) {
		last := slices.IndexFunc(all, func(o store.Outline) bool { return o.Alert == span.After })
		if last < 0 && span.After != "" {
			return nil, "", domain.ErrInvalid.Errorf("the ranking has moved on; start again from its first page")
		}
		rest := all[last+1:]
		if len(rest) <= span.Limit {
			return rest, "", nil
		}
		return rest[:span.Limit], rest[span.Limit-1].Alert, nil
	}, nil
}

// matches applies the filter to a batch. What needs no further read comes first.
func (q *search) matches(ctx context.Context, batch []store.Outline) ([]Entry, error) {
	batch, err := q.bySourceAndVerdict(batch)
	if err != nil {
		return nil, err
	}
	alertOf := func(o store.Outline) string { return o.Alert }
	if thumb, byRating := q.filter.Thumb(); byRating {
		ratings, err := q.store.RatingsByID(ctx, q.user, listing.Map(batch, alertOf))
		if err != nil {
			return nil, err
		}
		batch = slices.DeleteFunc(batch, func(o store.Outline) bool { return ratings[o.Alert].Thumb != thumb })
	}
	alerts, err := q.store.Alerts(ctx, q.user.Team, listing.Map(batch, alertOf))
	if err != nil {
		return nil, err
	}
	var found []Entry
	for _, outline := range batch {
		alert, kept := alerts[outline.Alert] // an alert may expire ahead of its decision
		if !kept || q.user.Hides(alert) || !q.textMatches(alert) {
			continue
		}
		decision, err := outline.Decision()
		if err != nil {
			return nil, err
		}
		found = append(found, Entry{Alert: alert, Decision: decision})
	}
	return found, nil
}

// bySourceAndVerdict returns a copy of the batch without what those two parts of the filter rule out.
func (q *search) bySourceAndVerdict(batch []store.Outline) ([]store.Outline, error) {
	if q.sources == nil && q.filter.Verdict == "" {
		return slices.Clone(batch), nil
	}
	var passing []store.Outline
	for _, outline := range batch {
		gist, err := outline.Gist()
		if err != nil {
			return nil, err
		}
		fromSource := q.sources == nil || q.sources[gist.Source]
		hasVerdict := q.filter.Verdict == "" || gist.Verdict == q.filter.Verdict
		if fromSource && hasVerdict {
			passing = append(passing, outline)
		}
	}
	return passing, nil
}

func (q *search) textMatches(alert domain.Alert) bool {
	switch {
	case q.link != "":
		return q.linksMatch(duplicate.LinksOf(alert))
	case q.words != nil:
		texts := slices.Concat([]string{alert.Title, alert.Summary, alert.URL}, alert.Authors, alert.Tags)
		return q.words.Matches(texts...)
	}
	return true
}

func (q *search) linksMatch(links []string) bool {
	likeness := duplicate.Compare(q.link, links)
	if q.filter.Near {
		return likeness == duplicate.Near
	}
	return likeness > duplicate.Near
}
