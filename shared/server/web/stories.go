package web

import (
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
	"feedme/shared/service/history"
)

const unfoldedNote = "It now stands on its own, and goes at once wherever it was waiting for the digest."

// storyRows shows a page of the history with each story once, where its first telling is.
func (v *visit) storyRows(items []domain.Item) ([]row, error) {
	firsts, err := v.svc.History.WithoutLaterTellings(v.ctx, v.User, items)
	if err != nil {
		return nil, err
	}
	if len(firsts) == 0 { // an empty page would say that nothing has arrived
		return v.rows(items), nil
	}
	later, err := v.svc.History.LaterTellings(v.ctx, v.User, firsts)
	rows := v.rows(firsts)
	for i := range rows {
		rows[i].Tellings = v.rows(later[rows[i].ID])
	}
	return rows, err
}

// showsStories reports whether the page lists all that was kept. A search shows each match in a row of its own,
// since a story's first telling may not be one of them.
func (h historyView) showsStories() bool {
	return !h.Narrowed() || len(h.Query) == 1 && h.Query.Get("verdict") == string(domain.Deliver)
}

// otherTellings returns the rest of an alert's story.
func (v *visit) otherTellings(item domain.Item) ([]domain.Item, error) {
	if item.Verdict != domain.Deliver {
		return nil, nil
	}
	tellings, err := v.svc.History.Story(v.ctx, v.User, item.ID)
	return slices.DeleteFunc(tellings, func(other domain.Item) bool { return other.ID == item.ID }), err
}

// linkedTellings shows the rest of a story to the holder of one alert's link, which can act on no other alert.
func (v *visit) linkedTellings(visitor auth.Visitor, item domain.Item) ([]row, error) {
	others, err := v.otherTellings(item)
	var rows []row
	for _, other := range history.SentHere(visitor, others) {
		rows = append(rows, v.linkedRow(other, ""))
	}
	return rows, err
}

// unfold answers "Not the same story".
func (v *visit) unfold() error {
	item, err := v.svc.History.Unfold(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.done(v.back("")+"#alert-"+item.ID, unfoldedNote)
}

// unfoldLinked is unfold for a signed link.
func (v *visit) unfoldLinked(view linkView) error {
	if _, err := v.svc.History.Unfold(v.ctx, v.User, view.ID); err != nil {
		return err
	}
	if !v.fromBrowser() {
		return v.writeText("Recorded.")
	}
	return v.done(strings.Trim(view.Path, "/"), unfoldedNote)
}
