package web

import (
	"fmt"
	"io"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
	"feedme/shared/wire/phrase"
)

type examplesView struct {
	wire.Examples
	Search string
}

func (v *visit) examplesPage() error {
	query := wire.ExampleQuery{Paging: wire.Paging{Cursor: v.field("cursor")}, Search: v.field("q")}
	examples, err := v.svc.Learning.Examples(v.ctx, v.User, query)
	if err != nil {
		return err
	}
	return v.render("examples", "Examples", examplesView{Examples: examples, Search: query.Search})
}

func (v *visit) addTypedExamples() error {
	if v.field("text") == "" {
		return domain.ErrInvalid.Errorf("type a sentence about what you want")
	}
	return v.addExamples([]byte(v.field("text")))
}

func (v *visit) importExamples() error {
	file, _, err := v.r.FormFile("examples")
	if err != nil {
		return domain.ErrInvalid.Errorf("choose a file of things that you liked")
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return fmt.Errorf("reading an uploaded file of examples: %w", err)
	}
	return v.addExamples(content)
}

func (v *visit) addExamples(content []byte) error {
	added, err := v.svc.Learning.AddExamples(v.ctx, v.User, content)
	if err != nil {
		return err
	}
	return v.done(v.back("examples"), phrase.ExamplesAdded(added))
}

func (v *visit) deleteExample() error {
	example, err := v.svc.Learning.DeleteExample(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.done(v.back("examples"), "Removed “"+text.Shorten(example.Title, 80)+"”.")
}

func (v *visit) deleteExamples() error {
	if err := v.svc.Learning.DeleteExamples(v.ctx, v.User); err != nil {
		return err
	}
	return v.done("examples", "Removed all your examples.")
}
