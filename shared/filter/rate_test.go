package filter

import (
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"
	"pgregory.net/rapid"

	"feedme/shared/domain"
	"feedme/shared/filter/tally"
)

func (tm *team) snapshot() domain.Tallies {
	copied := domain.Tallies{}
	for name, t := range tm.Tallies {
		copied[name] = maps.Clone(t)
	}
	return copied
}

func TestCountsAreTheSumOfTheCurrentRatings(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		tm := newTeam(t)
		alerts := []domain.Alert{tm.alert("rain snow"), tm.alert("rain hail"), tm.alert("snow")}
		alerts[2].Private = true
		users := []string{"ada", "bo", "cy"}
		tm.reader("ada").Topics = []string{"weather"}
		tm.Recent.Add(Parse(alerts[0]).Trace(tm.now), []string{"bo"})
		for range rapid.IntRange(1, 25).Draw(rt, "ratings") {
			thumb := tm.vote(rapid.SampledFrom(users).Draw(rt, "user"), rapid.SampledFrom(alerts).Draw(rt, "alert"), domain.Thumb(rapid.IntRange(-1, 1).Draw(rt, "thumb")))
			if likes := rapid.IntRange(0, 5).Draw(rt, "likes"); likes > 0 {
				thumb.Feedback = domain.Feedback{Values: map[string]float64{domain.Likes: float64(likes)}, Topics: []string{"storms"}}
			}
			tm.record(thumb)
		}
		sum := domain.Tallies{}
		for _, ratings := range tm.ratings {
			for _, r := range ratings {
				var stored domain.Rating
				if data, err := cbor.Marshal(r); err != nil || cbor.Unmarshal(data, &stored) != nil {
					rt.Fatalf("the rating does not survive storage: %v", err)
				}
				addTo(sum, tally.Change(nil, stored))
			}
		}
		if !reflect.DeepEqual(sum, tm.Tallies) {
			rt.Fatalf("the tallies are %v, and the ratings add up to %v", tm.Tallies, sum)
		}
		for _, user := range users {
			for _, alert := range alerts {
				tm.record(tm.vote(user, alert, domain.Withdrawn))
			}
		}
		if len(tm.Tallies) > 0 {
			rt.Fatalf("withdrawing everything left %v", tm.Tallies)
		}
	})
}

func TestRepeatFlipAndUndoAreExact(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 5)
	alert, before := tm.alert("postgres derby"), tm.snapshot()
	after := func(thumb domain.Thumb) domain.Tallies {
		tm.record(tm.vote("ada", alert, thumb))
		return tm.snapshot()
	}
	down := after(domain.Down)
	if !reflect.DeepEqual(after(domain.Down), down) {
		t.Error("a repeat changed the tallies")
	}
	if reflect.DeepEqual(after(domain.Up), down) || !reflect.DeepEqual(after(domain.Down), down) {
		t.Error("flipping there and back is not the same as rating once")
	}
	if !reflect.DeepEqual(after(domain.Withdrawn), before) {
		t.Error("undoing left a trace")
	}
}

func TestARatingFitsOneTransaction(t *testing.T) {
	tm := newTeam(t)
	words := func(prefix string) string {
		var b strings.Builder
		for i := range 300 {
			fmt.Fprint(&b, prefix, i, " ")
		}
		return b.String()
	}
	alert := tm.alert(words("a"))
	alert.Authors = strings.Fields(words("author"))
	alert.Tags = strings.Fields(words("tag"))
	alert.Attributes = map[string]domain.Value{"list": domain.List(alert.Tags...)}
	tm.reader("ada").Topics = strings.Fields(words("topic"))
	first := tm.record(tm.vote("ada", alert, domain.Up))
	flip := tm.vote("ada", alert, domain.Down)
	flip.Previous.Alert.Title = words("b") // as if a later release found other features
	const most = 100 - 3                   // DynamoDB's limit, less the rating, its job and the check of its user
	if a, b := len(tally.Change(nil, first)), len(tally.Change(flip.Previous, flip.Rating(tm.Tallies))); a < 65 || max(a, b) > most {
		t.Errorf("a rating changes %d tallies and its flip %d", a, b)
	}
}

func TestPrivateRatingsTeachOnlyTheirUser(t *testing.T) {
	tm := newTeam(t)
	tm.teach("bo", 3)
	probe := tm.alert("layoffs")
	own, mate := tm.decide("ada", probe), tm.decide("bo", probe)
	for range 5 {
		alert := probe
		alert.ID, alert.Private = domain.RandomID(20), true
		tm.rate("ada", alert, domain.Down)
	}
	if got := tm.decide("bo", probe); !reflect.DeepEqual(got, mate) {
		t.Errorf("a teammate's decision went from %+v to %+v", mate, got)
	}
	if got := tm.decide("ada", probe); got.Assessment.Score > own.Assessment.Score-0.1 {
		t.Errorf("the user's own score went from %v to %v", own.Assessment.Score, got.Assessment.Score)
	}
	word := tm.Tallies[TallyName("word:layoffs")]
	if mine, team := tally.OwnCount(word, "ada"), tally.TeamCount(word); mine != (domain.Count{Down: 5}) || team.Total() != 0 {
		t.Errorf("the user's counts are %v and the team's %v", mine, team)
	}
}

func TestFinerFeedbackWeighsAThumb(t *testing.T) {
	score := func(likes float64) float32 {
		tm := newTeam(t)
		thumb := tm.vote("ada", tm.alert("rain"), domain.Up)
		thumb.Feedback.Values = map[string]float64{domain.Likes: likes}
		tm.record(thumb)
		return tm.decide("ada", tm.alert("rain")).Assessment.Score
	}
	if mild, keen, absurd := score(3), score(5), score(1e300); mild >= keen || absurd != keen {
		t.Errorf("likes of 3, 5 and 1e300 give %v, %v and %v", mild, keen, absurd)
	}
}

func TestSVMIsRebuiltAtEachDoublingAndAfterAFlip(t *testing.T) {
	tm := newTeam(t)
	var builds []int64
	var alert domain.Alert
	for i := range 100 {
		alert = tm.alert("rain")
		tm.rate("ada", alert, domain.Thumb(1-i%2*2))
		if built := tm.reader("ada").Model.SVM.Ratings; built == int64(i+1) {
			builds = append(builds, built)
		}
	}
	tm.now = tm.now.Add(time.Minute)
	tm.rate("ada", alert, domain.Up)
	if got := fmt.Sprint(builds, tm.reader("ada").Model.SVM.Ratings); got != "[2 4 8 16 32 64 96] 100" {
		t.Errorf("built at %s", got)
	}
}
