package filter

import (
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/meaning"
	"feedme/shared/filter/tally"
	"feedme/shared/filter/taste"
)

// Item is an alert with its features. It is not for concurrent use.
type Item struct {
	alert    domain.Alert
	features *feature.Set
	vector   meaning.Vector

	// These are worked out when first needed, since many items never need them.
	cachedDocument  *taste.Document
	cachedSignature *domain.Signature
}

// Parse extracts an alert's features.
func Parse(alert domain.Alert) *Item {
	return &Item{alert: alert, features: feature.Of(alert)}
}

// Alert returns what was parsed.
func (it *Item) Alert() domain.Alert { return it.alert }

// Features lists what the filter counts of the alert.
func (it *Item) Features() []feature.Feature { return it.features.Features }

// Text is what the sentence model is to read. It is empty if the alert has no words.
func (it *Item) Text() string {
	if len(it.features.TitleTerms)+len(it.features.SummaryTerms) == 0 {
		return ""
	}
	return meaning.Text(it.alert.OwnText())
}

// Vector returns what SetVector gave the item, or nil.
func (it *Item) Vector() meaning.Vector { return it.vector }

// SetVector gives the item the sentence vector of its Text.
func (it *Item) SetVector(vector meaning.Vector) {
	it.vector = vector
	it.cachedDocument = nil
}

// Trace is what later alerts need to know of this one. That of a private alert says nothing of its words, since
// it would change teammates' scores.
func (it *Item) Trace(now time.Time) domain.Trace {
	trace := feature.TraceOf(it.alert, now)
	if !it.alert.Private {
		trace.Signature = it.signature()
	}
	return trace
}

// TallyNames lists the tallies needed to decide the alert for the users, each once.
func (it *Item) TallyNames(users ...string) []string {
	names := make([]string, 0, 1+len(it.Features())+len(users))
	names = append(names, tally.Totals)
	for _, f := range it.Features() {
		names = append(names, f.Name)
	}
	for _, user := range users {
		names = append(names, tally.OfUser(user))
	}
	return names
}

// TallyName names the tally of a feature as a user types it, such as "author:Ada". Empty means the totals.
func TallyName(typed string) string {
	if typed == "" {
		return tally.Totals
	}
	return feature.Name(typed)
}

func (it *Item) document() *taste.Document {
	if it.cachedDocument == nil {
		it.cachedDocument = taste.NewDocument(it.features, it.vector)
	}
	return it.cachedDocument
}

func (it *Item) signature() domain.Signature {
	if it.cachedSignature == nil {
		it.cachedSignature = new(it.features.Signature())
	}
	return *it.cachedSignature
}

// selfTally names the tally of this very alert. It is empty if the alert has no id.
func (it *Item) selfTally() string {
	for _, f := range it.Features() {
		if f.Kind == feature.Self {
			return f.Name
		}
	}
	return ""
}
