package text

import "testing"

func TestASentenceIsToldFromAList(t *testing.T) {
	for line, want := range map[string]bool{
		"tools that build, test and sign releases": true,
		"layoffs of more than 1,000 people":        true,
		"我关心构建工具的供应链攻击，以及如何防范":                     true,
		"postgres, heat pumps, C++":                false,
		"heat pump subsidies,rust":                 false,
		`"Earth, Wind and Fire", jazz`:             false,
		"数据库，足球":                                   false,
	} {
		if got := IsSentence(line); got != want {
			t.Errorf("%q: got %v", line, got)
		}
	}
}
