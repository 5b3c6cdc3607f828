package wire

import (
	"fmt"

	"feedme/shared/domain"
)

// ExampleQuery asks for a page of examples.
type ExampleQuery struct {
	Paging
	Search string `query:"q" maxLength:"200" doc:"Words that the title must have."`
}

// Examples is a page of examples.
type Examples struct {
	Page[domain.Example]
	Total int `json:"total" doc:"How many examples the user has, whatever the search."`
}

// ExamplesAdded is the outcome of adding examples.
type ExamplesAdded struct {
	Added    int `json:"added"`
	Known    int `json:"known" doc:"Examples that the user had already."`
	Wordless int `json:"wordless" doc:"Entries left out because they have neither a title nor a summary."`
	Total    int `json:"total" doc:"How many examples the user now has."`
}

// String tells the outcome to a person.
func (e ExamplesAdded) String() string {
	told := fmt.Sprintf("Added %d examples.", e.Added)
	if e.Added == 1 {
		told = "Added 1 example."
	}
	if e.Known > 0 {
		told += fmt.Sprintf(" You had %d already.", e.Known)
	}
	if e.Wordless > 0 {
		told += fmt.Sprintf(" Left out %d with no title or summary.", e.Wordless)
	}
	return told
}
