package web

import (
	"maps"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/wire"
)

// rate answers the thumbs of a row, and the report that an alert was opened.
func (v *visit) rate() error {
	action := link.Action(v.r.PathValue("action"))
	if action == link.Open {
		return v.noteOpened(v.id())
	}
	thumb, known := link.Thumbs[action]
	if !known {
		return domain.ErrNotFound
	}
	item, err := v.svc.History.Alert(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	earlier, err := v.svc.Ratings.Feedback(v.ctx, v.User, item.ID)
	if err != nil {
		return err
	}
	rating := wire.NewRating{Rating: thumb}
	// A change of mind voids the answers that went with the old thumb, but not the time spent reading.
	ms, timed := earlier.Values[domain.TimeOnPage]
	if timed && thumb != item.Rating && thumb != domain.Withdrawn {
		rating.Feedback.Values = map[string]float64{domain.TimeOnPage: ms}
	}
	if _, err := v.svc.Ratings.Rate(v.ctx, v.User, item.ID, rating); err != nil {
		return err
	}
	switch {
	case v.wantsPart():
		item, err = v.afterRating(item, thumb)
		if err != nil {
			return err
		}
		return v.renderPart("alert", "thumbs", v.row(item))
	case thumb == domain.Withdrawn && strings.HasPrefix(v.back(""), "alerts/"):
		return v.done(v.back(""), "Your rating is withdrawn.")
	default:
		return v.done(v.back("")+"#alert-"+item.ID, "")
	}
}

// question is one of those that Zhang and Callan asked their readers.
type question struct {
	Name, Text string
	// Low and High say what the ends of a scale from 1 to 5 mean. Without them the answer is yes or no.
	Low, High string
	Answer    string
}

var questions = []question{
	{Name: domain.Likes, Text: "How much did you like it?", Low: "not at all", High: "very much"},
	{Name: domain.Relevant, Text: "How relevant is it to your interests?", Low: "not at all", High: "very"},
	{Name: domain.Novel, Text: "How new was it to you?", Low: "old news", High: "all new"},
	{Name: domain.Readable, Text: "Was it easy to read?"},
	{Name: domain.Authoritative, Text: "Do you trust it?"},
}

// Options lists the possible answers.
func (q question) Options() []choice {
	if q.Low == "" {
		return []choice{{Value: "1", Label: "Yes"}, {Value: "0", Label: "No"}}
	}
	var scale []choice
	for n := 1; n <= 5; n++ {
		scale = append(scale, choice{Value: strconv.Itoa(n), Label: strconv.Itoa(n)})
	}
	return scale
}

type alertView struct {
	row
	Questions []question
	Topics    []string
	// List is the page of alerts that the user came from, with its search.
	List string
}

func (v *visit) alertPage() error {
	item, err := v.svc.History.Alert(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	feedback, err := v.svc.Ratings.Feedback(v.ctx, v.User, item.ID)
	if err != nil {
		return err
	}
	view := alertView{row: v.row(item), Topics: feedback.Topics, List: v.Root + v.ownPage("list", "")}
	others, err := v.otherTellings(item)
	if err != nil {
		return err
	}
	view.Tellings = v.rows(others)
	for _, q := range questions {
		if answer, ok := feedback.Values[q.Name]; ok {
			q.Answer = strconv.FormatFloat(answer, 'f', 0, 64)
		}
		view.Questions = append(view.Questions, q)
	}
	return v.render("alert", item.Title, view)
}

func (v *visit) saveFeedback() error {
	item, err := v.svc.History.Alert(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	thumb := link.Thumbs[link.Action(v.field("thumb"))]
	if !v.changed("thumb") && item.OwnThumb() != domain.Withdrawn {
		thumb = item.OwnThumb() // which may have been changed from a message since
	}
	if thumb == domain.Withdrawn {
		return domain.ErrInvalid.Errorf("say whether you want more or less like this; the other answers need that one")
	}
	feedback, err := v.editedFeedback()
	if err != nil {
		return err
	}
	rating := wire.NewRating{Rating: thumb, Feedback: feedback}
	if _, err := v.svc.Ratings.Rate(v.ctx, v.User, item.ID, rating); err != nil {
		return err
	}
	return v.done(v.back("alerts/"+item.ID), "Your feedback is saved.")
}

// editedFeedback is the saved feedback with the answers that the user changed.
func (v *visit) editedFeedback() (wire.Feedback, error) {
	saved, err := v.svc.Ratings.Feedback(v.ctx, v.User, v.id())
	if err != nil {
		return wire.Feedback{}, err
	}
	feedback := wire.Feedback{Values: map[string]float64{}, Topics: saved.Topics}
	maps.Copy(feedback.Values, saved.Values)
	if v.changed("topics") {
		feedback.Topics = v.list("topics")
	}
	for _, q := range questions {
		answer, err := v.number(q.Name, "an answer")
		switch {
		case err != nil:
			return wire.Feedback{}, err
		case !v.changed(q.Name):
		case v.field(q.Name) == "":
			delete(feedback.Values, q.Name)
		default:
			feedback.Values[q.Name] = float64(answer)
		}
	}
	return feedback, nil
}
