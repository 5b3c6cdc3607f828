package filter

import (
	"cmp"
	"slices"

	"feedme/shared/domain"
)

// A fit takes the user's newest examples and an even sample of the rest. A few hundred show a taste as well
// as thousands do, and each costs a sentence vector and a row of the regression.
const (
	newestExamples  = 50
	sampledExamples = 200
)

// SampleExamples chooses among all of a user's examples, newest first, those that a fit takes.
func SampleExamples(all []domain.Example) []domain.Example {
	if len(all) <= newestExamples+sampledExamples {
		return all
	}
	// Ids are hashes, so the lowest are a random sample, which changes little as examples come and go.
	older := slices.Clone(all[newestExamples:])
	slices.SortFunc(older, func(a, b domain.Example) int { return cmp.Compare(a.ID, b.ID) })
	return slices.Concat(all[:newestExamples], older[:sampledExamples])
}

// ParseExamples extracts the features of examples. Like a private alert, each belongs to one user.
func ParseExamples(examples []domain.Example) []*Item {
	items := make([]*Item, len(examples))
	for i, example := range examples {
		items[i] = Parse(domain.Alert{ID: example.ID, Title: example.Title, Summary: example.Summary, URL: example.URL, Private: true})
	}
	return items
}

// Statements treats each of a user's stated words and sentences as an example, so that what is near one in meaning
// gains too.
func Statements(stated domain.Interests) []*Item {
	examples := make([]domain.Example, len(stated.Words))
	for i, words := range stated.Words {
		examples[i] = domain.Example{ID: domain.HashID(16, "stated", words), Title: words}
	}
	return ParseExamples(examples)
}
