package web

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/internal/text"
	"feedme/shared/notify/link"
)

// row is an alert as a list shows it.
type row struct {
	domain.Item
	When moment
	// Path, followed by a link.Action, is where the alert is rated.
	Path string
	// Back is the page to return to after rating without script.
	Back string
	// Linked rows are seen through a signed link, which opens none of the user's other pages.
	Linked bool
	// Guest rows are an open channel's, seen by someone to whom its other pages are closed.
	Guest bool
	// Explained rows have their reason unfolded.
	Explained bool
	// Tellings are the others of the alert's story, where the page shows them beneath it.
	Tellings []row
}

func (v *visit) row(item domain.Item) row {
	path := v.Root + "alerts/" + item.ID + "/"
	return row{Item: item, When: v.At(item.Arrived), Path: path, Back: v.Here(), Guest: v.Guest()}
}

func (v *visit) rows(items []domain.Item) []row {
	rows := make([]row, len(items))
	for i, item := range items {
		rows[i] = v.row(item)
	}
	return rows
}

func (v *visit) linkedRow(item domain.Item, path string) row {
	return row{Item: item, When: v.At(item.Arrived), Path: path, Linked: true}
}

// Liked reports a thumbs-up that the user gave, and did not only imply by opening the alert.
func (r row) Liked() bool { return r.OwnThumb() == domain.Up }

// Disliked reports a thumbs-down.
func (r row) Disliked() bool { return r.OwnThumb() == domain.Down }

// Notice reports one of FeedMe's own notices, which teach the filter nothing.
func (r row) Notice() bool { return r.Source == domain.NoticeSource }

// Tone is the colour of the outcome's tag.
func (r row) Tone() string {
	switch {
	case r.Troubled():
		return "bad"
	case r.Verdict == domain.Hold:
		return "warn"
	case r.Outcome() == "Delivered":
		return "good"
	}
	return ""
}

// offer is a rule that would hold alerts like one that the user disliked.
type offer struct{ Field, Value, Label string }

// Offers lists such rules, the narrowest first.
func (r row) Offers() []offer {
	var offers []offer
	add := func(field, lead string, values ...string) {
		for _, value := range values[:min(len(values), 2)] {
			if value != "" {
				offers = append(offers, offer{Field: field, Value: value, Label: lead + " " + text.Shorten(value, 30)})
			}
		}
	}
	add("author", "by", r.Authors...)
	add("tag", "tagged", r.Tags...)
	if u, err := url.Parse(webLink(r.URL)); err == nil {
		add("host", "linking to", strings.TrimPrefix(u.Hostname(), "www."))
	}
	return append(offers,
		offer{Field: rule.FieldSourceID, Value: r.Source, Label: "from " + text.Shorten(r.SourceTitle, 30)},
		offer{Field: "title", Label: "with a word in the title…"},
	)
}

// noteOpened records that an alert was opened and, once the reader is back, for how long. The script gets the
// thumbs as they then stand.
func (v *visit) noteOpened(alert string) error {
	ms, err := v.number("ms", "the time on the page")
	if err != nil {
		return err
	}
	if err := v.svc.Ratings.Read(v.ctx, v.User, alert, time.Duration(ms)*time.Millisecond); err != nil {
		return err
	}
	if !v.wantsPart() {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	item, err := v.svc.History.Alert(v.ctx, v.User, alert)
	if err != nil {
		return err
	}
	return v.renderPart("alert", "thumbs", row{Item: item, Path: strings.TrimSuffix(v.Path(), string(link.Open))})
}
