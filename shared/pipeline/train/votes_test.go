package train

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"feedme/shared/domain"
)

func TestAFullAlertRefusesOnlyNewVoters(t *testing.T) {
	full := domain.Rating{Votes: domain.Votes{}}
	for i := range domain.MaxVoters {
		full.Votes[domain.Voter(fmt.Sprint(i))] = domain.Vote{Thumb: domain.Up}
	}
	for voter, want := range map[domain.Voter]error{"new": errTooManyVoters, "7": nil, domain.Self: nil} {
		_, err := withVote(full, domain.ThumbRequest{Voter: voter, Thumb: domain.Down, At: time.Unix(1, 0)})
		if !errors.Is(err, want) {
			t.Errorf("voter %q: got %v, want %v", voter, err, want)
		}
	}
}
