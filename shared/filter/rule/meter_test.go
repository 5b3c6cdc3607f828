package rule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
)

func longAlert() Input {
	in := sample
	in.Alert.Text = strings.Repeat("Wörds of an ordinary release note. ", 2000)[:domain.MaxTextBytes]
	return in
}

func repeated(when string) []domain.Rule {
	return slices.Repeat([]domain.Rule{{When: when}}, domain.MaxRules)
}

func anyOf(test string, n int) string { return strings.Join(slices.Repeat([]string{test}, n), " or ") }

var heavyConditions = map[string]string{
	"copies":   "any(0..1000, " + anyOf("lower(upper(summary))==title", 30) + ")",
	"slices":   `any(0..999, ` + anyOf(`has(summary[#:60000],"q")`, 30) + ")",
	"nesting":  strings.Repeat("lower(upper(", 60) + "summary" + strings.Repeat("))", 60) + ` == ""`,
	"joining":  strings.Repeat("summary+", 100) + `"" == ""`,
	"patterns": `summary matches "(?s).{50}q"`,
	"loops":    "any(0..1000, " + anyOf("#<0", 100) + ")",
	"misses":   anyOf(`has(summary,"r")`, 40),
	"scanning": anyOf(`summary contains "ordinarx"`, 30),
}

func TestHeavyRulesRunOut(t *testing.T) {
	for name, when := range heavyConditions {
		if got := Match(repeated(when), longAlert()); !errors.Is(got.Err, ErrRanOut) {
			t.Errorf("%s: got %v after %d units", name, got.Err, got.Work)
		}
	}
}

func TestOrdinaryRulesFitOnTheLongestText(t *testing.T) {
	var rules []domain.Rule
	for i := range domain.MaxRules - 10 {
		when, _ := Build("text", fmt.Sprint("word", i), fmt.Sprint("another phrase ", i))
		rules = append(rules, domain.Rule{When: when})
	}
	rules = append(rules, domain.Rule{When: "summary matches `CVE-\\d{4}-\\d+`"}, domain.Rule{When: `lower(summary) contains "nginx"`})
	rules = append(rules, domain.Rule{When: "has(summary, lists.stack)"})
	in := longAlert()
	in.Lists = Lists{"stack": listOf(domain.MaxListItems)}
	if got := Match(rules, in); got.Err != nil || got.Matched {
		t.Errorf("got %+v", got)
	}
}

func listOf(n int) *List {
	var words domain.WordList
	for i := range n {
		words.Items = append(words.Items, fmt.Sprint("package", i, " server"))
	}
	return NewList(words)
}

func TestALongerListIsNoMoreWork(t *testing.T) {
	work := func(items int) int {
		in := longAlert()
		in.Lists = Lists{"stack": listOf(items)}
		return Match([]domain.Rule{{When: "has(summary, lists.stack)"}}, in).Work
	}
	if short, long := work(5), work(domain.MaxListItems); short != long {
		t.Errorf("5 items cost %d, and 5,000 cost %d", short, long)
	}
}

func BenchmarkRunningOut(b *testing.B) {
	for name, when := range heavyConditions {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			rules, in := repeated(when), longAlert()
			for b.Loop() {
				Match(rules, in)
			}
		})
	}
}

func BenchmarkList(b *testing.B) {
	for _, items := range []int{5, domain.MaxListItems} {
		b.Run(fmt.Sprint(items), func(b *testing.B) {
			in := sample
			in.Lists = Lists{"stack": listOf(items)}
			for b.Loop() {
				Match([]domain.Rule{{When: "has(title, lists.stack)"}}, in)
			}
		})
	}
}
