package cli

import (
	"errors"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
)

// condition is a rule as it is typed. A flag that is given twice matches either value.
type condition struct {
	Action   domain.Verdict `arg:"" enum:"deliver,hold" help:"deliver or hold."`
	When     string         `arg:"" optional:"" help:"An expression, such as 'has(title, \"release\")'."`
	Title    []string       `sep:"none" placeholder:"WORDS" help:"The title has these words."`
	Text     []string       `sep:"none" placeholder:"WORDS" help:"The title or the summary has these words."`
	List     string         `placeholder:"NAME" help:"The title or the summary has something on this list."`
	Author   []string       `sep:"none" placeholder:"NAME" help:"It is by this author."`
	Tag      []string       `sep:"none" placeholder:"NAME" help:"It has this tag."`
	Topic    []string       `sep:"none" placeholder:"NAME" help:"Its source has this topic."`
	Host     []string       `sep:"none" placeholder:"NAME" help:"It links to this host, or one under it."`
	Source   []string       `sep:"none" placeholder:"NAME" help:"It comes from this feed or inbox."`
	Severity []string       `placeholder:"NAME" help:"Its severity attribute is this, in any case."`
	CVSS     string         `name:"cvss" placeholder:"SCORE" help:"It states a CVSS score of at least this."`
}

// clauses returns what the flags ask for. The sources are still names.
func (c condition) clauses() []rule.Clause {
	var given []rule.Clause
	for _, clause := range []rule.Clause{
		{Field: rule.FieldSourceID, Values: c.Source},
		{Field: "topic", Values: c.Topic},
		{Field: "author", Values: c.Author},
		{Field: rule.FieldHost, Values: c.Host},
		{Field: "tag", Values: c.Tag},
		{Field: "severity", Values: c.Severity},
		{Field: "title", Values: c.Title},
		{Field: "text", Values: c.Text},
		{Field: rule.FieldList, Values: oneOrNone(c.List)},
		{Field: rule.FieldCVSS, Values: oneOrNone(c.CVSS)},
	} {
		if len(clause.Values) > 0 {
			given = append(given, clause)
		}
	}
	return given
}

func oneOrNone(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func (c condition) Validate() error {
	if c.When == "" && len(c.clauses()) == 0 {
		return errors.New("give a condition: an expression, or flags such as --title release")
	}
	return nil
}

func (c condition) expression(s *session) (string, error) {
	var parts []string
	if c.When != "" {
		if err := rule.Check(c.When); err != nil { // alone, so that a mistake's column is as typed
			return "", err
		}
		parts = append(parts, c.When)
	}
	for _, clause := range c.clauses() {
		if clause.Field == rule.FieldSourceID {
			subs, err := subscriptions.findAll(s, clause.Values)
			if err != nil {
				return "", err
			}
			clause.Values = nil
			for _, sub := range subs {
				clause.Values = append(clause.Values, sub.Source)
			}
		}
		part, err := rule.Build(clause.Field, clause.Values...)
		if err != nil {
			return "", err
		}
		parts = append(parts, part)
	}
	return rule.All(parts...), nil
}
