package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	examplefile "feedme/shared/source/examples"
	"feedme/shared/wire"
	"feedme/shared/wire/phrase"
)

var storedExamples = collection[domain.Example]{
	noun:    "example",
	command: "examples",
	ordered: true,
	keys:    func(e domain.Example) []string { return []string{e.ID, e.Title} },
	list:    client.Client.Examples,
	delete:  client.Client.DeleteExample,
}

type examplesCommand struct {
	userFlags
	List   examplesList   `cmd:"" default:"withargs" help:"List your examples, newest first."`
	Add    examplesAdd    `cmd:"" help:"Add things that you like, from files or in your own words."`
	Remove examplesRemove `cmd:"" help:"Remove examples."`
	Clear  examplesClear  `cmd:"" help:"Remove all your examples."`
}

func (examplesCommand) Help() string {
	return `A file can be BibTeX, RIS, CSL-JSON, CSV, a feed reader's starred items, a feed, or one example on each line.

Examples:

  feedme examples add library.bib starred.json
  feedme examples add --text "supply-chain attacks on build tools"`
}

type examplesList struct{}

func (examplesList) Run(s *session) error {
	const none = "There are no examples. Add some with: feedme examples add FILE"
	return storedExamples.table(s, none, "ID\tADDED\tTITLE*", func(e domain.Example) []any {
		return []any{e.ID, e.Added, e.Title}
	})
}

type examplesAdd struct {
	Files []string `arg:"" optional:"" name:"file" help:"A file, or - for standard input."`
	Text  []string `sep:"none" placeholder:"SENTENCE" help:"A sentence about what you want. May be repeated."`
}

func (c examplesAdd) Validate() error {
	if len(c.Files)+len(c.Text) == 0 {
		return errors.New("name a file, or give a sentence with --text")
	}
	return nil
}

// Files are read here, and only titles and summaries are sent, a part at a time. A feed reader's export holds whole
// articles, and is often larger than a request to Lambda may be.
const (
	maxLocalExampleBytes = 256 << 20
	examplesPerRequest   = 500
)

func (c examplesAdd) Run(s *session) error {
	found, err := c.read(s)
	if err != nil {
		return err
	}
	sum := wire.ExamplesAdded{Wordless: found.Wordless, Problems: found.Problems}
	for part := range slices.Chunk(found.Examples, examplesPerRequest) {
		file, err := examplefile.CSL(part)
		if err != nil {
			return err
		}
		result, err := s.api.AddExamples(s.ctx, file)
		if err != nil && sum.Added > 0 {
			return fmt.Errorf("added %d of %d, but then: %w", sum.Added, len(found.Examples), err)
		}
		if err != nil {
			return err
		}
		sum.Added += result.Added
		sum.Known += result.Known
		sum.Titles = append(sum.Titles, result.Titles...)
		sum.Total = result.Total
	}
	sum.Titles = sum.Titles[:min(len(sum.Titles), wire.ShownTitles)]
	return report(s, sum, func(sum wire.ExamplesAdded) { s.say("%s", phrase.ExamplesAdded(sum)) })
}

// read reads everything before anything is sent, so that a bad file leaves nothing half done.
func (c examplesAdd) read(s *session) (examplefile.Found, error) {
	var all examplefile.Found
	add := func(name string, content []byte) error {
		found, err := examplefile.Parse(content)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		all.Examples = append(all.Examples, found.Examples...)
		all.Wordless += found.Wordless
		for _, problem := range found.Problems {
			if len(c.Files) > 1 {
				problem = name + ": " + problem
			}
			all.Problems = append(all.Problems, problem)
		}
		return nil
	}
	for _, path := range c.Files {
		content, err := s.readFile(path, maxLocalExampleBytes)
		if errors.Is(err, fs.ErrNotExist) && strings.Contains(path, " ") {
			return all, fmt.Errorf("%w; to add a sentence, put --text before it", err)
		}
		if err != nil {
			return all, err
		}
		if err := add(path, content); err != nil {
			return all, err
		}
	}
	for _, sentence := range c.Text {
		if err := add("--text", []byte(sentence)); err != nil {
			return all, err
		}
	}
	return all, nil
}

type examplesRemove struct {
	Examples []string `arg:"" name:"example" help:"A title or an id."`
}

func (c examplesRemove) Run(s *session) error { return storedExamples.remove(s, c.Examples...) }

type examplesClear struct{ sure }

func (c examplesClear) Run(s *session) error {
	if err := c.ask(s, "This removes all your examples. Your ratings stay."); err != nil {
		return err
	}
	if err := s.api.DeleteExamples(s.ctx); err != nil {
		return err
	}
	return s.confirm("Removed all your examples.")
}
