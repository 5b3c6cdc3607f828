package filter

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter/taste"
)

// similarities has the log odds that similarity gives some alerts, by id.
type similarities map[string]float64

func (s similarities) of(alert string) float64 {
	if logOdds, ok := s[alert]; ok {
		return logOdds
	}
	return absent
}

// fitTaste gives the model its Taste, its Questions and what it teaches teammates.
func (d *UserData) fitTaste(fitted *Fitted) (similarities, error) {
	model := &fitted.Model
	model.Answered = d.answered()
	entries := d.tasteEntries(model.Answered)
	if len(entries) == 0 || d.Reader.Without == forms[formSimilarity].name {
		return nil, nil
	}
	isOwn := func(shared domain.SharedTaste) bool { return shared.User == d.Reader.ID }
	result, err := taste.Fit(entries, slices.DeleteFunc(slices.Clone(d.SharedTastes), isOwn))
	if err != nil {
		return nil, err
	}
	for _, i := range result.Questions(d.Questions) {
		model.Questions = append(model.Questions, entries[i].Alert)
	}
	model.Taste = result.Taste
	if model.Taste == nil {
		return nil, nil
	}
	fitted.Shared, err = taste.FitShared(entries)
	if err != nil {
		return nil, err
	}

	logOdds := make(similarities, len(entries))
	for i, entry := range entries {
		logOdds[entry.Alert] = result.LogOdds[i]
	}
	return logOdds, nil
}

// answered lists the rated alerts that the filter had asked about, in its last fit or in an earlier one.
func (d *UserData) answered() []string {
	previous := d.Reader.Model
	var answered []string
	for _, r := range withoutWithdrawn(d.Ratings) {
		if slices.Contains(previous.Questions, r.Alert.ID) || slices.Contains(previous.Answered, r.Alert.ID) {
			answered = append(answered, r.Alert.ID)
		}
	}
	return answered
}

// tasteEntries lists all that has text: the rated alerts, latest rated first, then the rest of the stream, then
// examples and statements.
func (d *UserData) tasteEntries(answered []string) []taste.Entry {
	ratings := withoutWithdrawn(d.Ratings)
	slices.SortStableFunc(ratings, func(a, b *domain.Rating) int { return b.At.Compare(a.At) })
	unlisted := make(map[string]bool, len(d.Stream.Decisions))
	for _, decision := range d.Stream.Decisions {
		unlisted[decision.Alert] = true
	}

	var entries []taste.Entry
	for _, r := range ratings {
		entry := d.alertEntry(r.Alert.ID)
		entry.Origin = originOf(r)
		entry.Liking = liking(r)
		entry.Occasion = occasionOf(r, answered)
		entry.Missed = entry.Origin == domain.Liked && underThreshold(r.Assessment)
		entry.InStream = unlisted[r.Alert.ID]
		delete(unlisted, r.Alert.ID)
		entries = append(entries, entry)
	}
	for _, decision := range d.Stream.Decisions {
		if unlisted[decision.Alert] {
			entry := d.alertEntry(decision.Alert)
			entry.InStream = true
			entries = append(entries, entry)
		}
	}
	entries = appendLikes(entries, d.Examples, domain.Imported)
	entries = appendLikes(entries, d.Statements, domain.Stated)
	return slices.DeleteFunc(entries, func(e taste.Entry) bool { return !e.Document.HasText() })
}

func (d *UserData) alertEntry(alert string) taste.Entry {
	item := d.Items[alert]
	return taste.Entry{
		Document: item.document(),
		Alert:    alert,
		Title:    item.alert.Title,
		Private:  item.alert.Private,
		Stated:   d.stated(item).logOdds(),
	}
}

func appendLikes(entries []taste.Entry, items []*Item, origin domain.Origin) []taste.Entry {
	for _, item := range items {
		entries = append(entries, taste.Entry{Document: item.document(), Title: item.alert.Title, Origin: origin})
	}
	return entries
}

func originOf(r *domain.Rating) domain.Origin {
	switch {
	case r.Thumb == domain.Down:
		return domain.Disliked
	case r.Implicit:
		return domain.Opened
	default:
		return domain.Liked
	}
}

// occasionOf takes the alerts that the filter asked about and the user answered.
func occasionOf(r *domain.Rating, answered []string) taste.Occasion {
	switch {
	case r.Assessment == nil || slices.Contains(answered, r.Alert.ID):
		return taste.Asked
	case r.Sampled:
		return taste.Delivered
	}
	if wasHeld(r) && !r.InCheckIn {
		return taste.Sought
	}
	return taste.Asked
}
