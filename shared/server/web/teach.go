package web

import (
	"errors"
	"net/url"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/wire"
)

// Teaching asks about one alert at a time. Each answer is a form that leads to the next alert, so it works without
// script, and the address holds the little that the page must remember:
//
//	skip   the alerts that were skipped, with commas between
//	last   the alert that was just rated, which can be undone
//	again  the alert whose rating was just undone, to ask about first

type teachView struct {
	wire.TeachProgress
	// Page is the path under Root of the page that teaches: the Teach page, or the first run's last step.
	Page    string
	Skipped []string
	// Alert is nil when there is nothing left to ask about.
	Alert *row
	Last  *row
}

// Rated is how many ratings the user has given, here or anywhere.
func (t teachView) Rated() int { return t.Likes + t.Dislikes }

// Goal is how many ratings make a good start.
func (teachView) Goal() int { return wire.TeachGoal }

// Skip is the value of the address's skip.
func (t teachView) Skip() string { return wire.SkipList(t.Skipped) }

// SkipThisToo is the value of skip once the present alert is skipped.
func (t teachView) SkipThisToo() string {
	return wire.SkipList(append(slices.Clone(t.Skipped), t.Alert.ID))
}

func (v *visit) teachPage() error {
	view, err := v.teaching()
	if err != nil {
		return err
	}
	return v.render("teach", "Teach your filter", view)
}

func (v *visit) teachingPath() string {
	if v.In("start") {
		return "start/rate"
	}
	return "teach"
}

func (v *visit) teaching() (teachView, error) {
	view := teachView{Page: v.teachingPath(), Skipped: v.list("skip")}
	last, err := v.optionalRow(v.field("last"))
	if err != nil {
		return view, err
	}
	// A rating that had to be queued may not show yet, and its alert must not be asked about twice.
	exclude := slices.Clone(view.Skipped)
	if last != nil {
		exclude = append(exclude, last.ID)
	}
	if last != nil && (last.Liked() || last.Disliked()) {
		view.Last = last
	}

	lesson, err := v.svc.Learning.Teach(v.ctx, v.User, wire.TeachQuery{Limit: 1, Skip: wire.SkipList(exclude)})
	if err != nil {
		return view, err
	}
	view.TeachProgress = lesson.Progress
	view.Alert, err = v.optionalRow(v.field("again"))
	if view.Alert == nil && len(lesson.Items) > 0 {
		view.Alert = new(v.row(lesson.Items[0]))
	}
	return view, err
}

// optionalRow returns nil for an id that is empty or, as in an old bookmark, no longer in the history.
func (v *visit) optionalRow(id string) (*row, error) {
	if id == "" {
		return nil, nil
	}
	item, err := v.svc.History.Alert(v.ctx, v.User, id)
	if errors.Is(err, domain.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return new(v.row(item)), nil
}

func (v *visit) answer() error {
	thumb, known := link.Thumbs[link.Action(v.field("answer"))]
	if !known {
		return domain.ErrInvalid.Errorf("choose a thumb")
	}
	if _, err := v.svc.Ratings.Rate(v.ctx, v.User, v.id(), wire.NewRating{Rating: thumb}); err != nil {
		return err
	}
	next := url.Values{}
	if thumb == domain.Withdrawn {
		next.Set("again", v.id())
	} else {
		next.Set("last", v.id())
	}
	if v.field("skip") != "" {
		next.Set("skip", v.field("skip"))
	}
	return v.done(v.teachingPath()+"?"+next.Encode(), "")
}
