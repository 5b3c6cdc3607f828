package filter

import (
	"testing"
	"time"

	"feedme/shared/domain"
)

func TestWhenAUsersModelIsDue(t *testing.T) {
	now := time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC)
	few := domain.Fit{At: now, Ratings: domain.Count{Up: 5, Down: 5}}
	many := domain.Fit{At: now, Ratings: domain.Count{Up: 100, Down: 100}}
	wordsOnly := domain.Fit{At: now, Examples: 1, LacksVectors: true}
	for name, c := range map[string]struct {
		Freshness
		want bool
	}{
		"nothing taught":           {Freshness{}, false},
		"stated words, no fit":     {Freshness{Interests: domain.Interests{Words: []string{"go"}}}, true},
		"a team that foretells":    {Freshness{Team: domain.TeamModel{PredictsNewcomers: true}}, true},
		"no change":                {Freshness{Fit: few, Ratings: few.Ratings}, false},
		"one more of a few":        {Freshness{Fit: few, Ratings: domain.Count{Up: 6, Down: 5}}, true},
		"all withdrawn":            {Freshness{Fit: few}, true},
		"one more of many":         {Freshness{Fit: many, Ratings: domain.Count{Up: 101, Down: 100}}, false},
		"twenty more of many":      {Freshness{Fit: many, Ratings: domain.Count{Up: 110, Down: 110}}, true},
		"one of many flipped":      {Freshness{Fit: many, Ratings: domain.Count{Up: 101, Down: 99}}, true},
		"two days old":             {Freshness{Fit: domain.Fit{At: now.AddDate(0, 0, -2), Examples: 1}}, true},
		"the encoder is still off": {Freshness{Fit: wordsOnly}, false},
		"the encoder has come":     {Freshness{Fit: wordsOnly, CanEncode: true}, true},
	} {
		c.Now = now
		if got := c.Due(); got != c.want {
			t.Errorf("%s: due is %v", name, got)
		}
	}
}
