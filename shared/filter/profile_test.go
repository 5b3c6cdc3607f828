package filter

import (
	"fmt"
	"slices"
	"testing"

	"feedme/shared/domain"
)

func (tm *team) profile(user string) (*Profile, domain.Tallies) {
	profile := NewProfile(user, tm.latest(user))
	tallies := domain.Tallies{}
	for _, name := range profile.TallyNames() {
		tallies[name] = tm.Tallies[name]
	}
	return profile, tallies
}

func TestAProfileNamesWhatCountsAndSuggestsRules(t *testing.T) {
	tm := newTeam(t)
	for i := range 42 {
		alert, thumb := tm.alert("Releases weekly"), domain.Up
		if i%3 == 0 {
			alert.Title, alert.Authors, thumb = fmt.Sprint(i), []string{"Build Bot"}, domain.Down
		}
		tm.rate("ada", alert, thumb)
		tm.rate("bo", tm.alert("gossip"), domain.Up)
	}
	profile, tallies := tm.profile("ada")
	inFavour, against := profile.Influences(tallies)
	if inFavour[0].Label != "releases" || against[0].Label != "Build Bot" {
		t.Errorf("for %+v, against %+v", inFavour, against)
	}
	if slices.ContainsFunc(inFavour, func(i Influence) bool { return i.Label == "gossip" }) {
		t.Error("the report shows what only a teammate rated")
	}
	var got []string
	for _, s := range profile.Suggestions(tallies) {
		got = append(got, fmt.Sprintf("%s %s %s %d/%d", s.Action, s.Influence.Kind, s.Influence.Value, s.Influence.Count.Up, s.Influence.Count.Down))
	}
	if want := []string{"deliver word releases 28/0", "hold author Build Bot 0/14"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
