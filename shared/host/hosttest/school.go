package hosttest

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// School is a team with one inbox, whose members can be taught a taste.
type School struct {
	*App
	Inbox Inbox
	Users []User
	sent  int
}

// NewSchool starts a deployment with users of these names, in a test that runs in parallel.
func NewSchool(t *testing.T, names ...string) *School {
	t.Parallel()
	s := &School{App: New(t)}
	for _, name := range names {
		s.Users = append(s.Users, s.User(name))
	}
	s.Inbox = s.Users[0].Inbox("news", s.Users[1:]...)
	return s
}

// Push sends n alerts by an author, and returns them as the first user sees them.
func (s *School) Push(author string, n int) []domain.Item {
	alerts := make([]wire.PushedAlert, n)
	for i := range alerts {
		s.sent++
		alerts[i] = wire.PushedAlert{Title: fmt.Sprintf("%s writes note%d", author, s.sent), Author: author}
	}
	s.SetClock(s.Now().Add(time.Minute))
	s.Inbox.Push(alerts...)
	return Call[wire.Page[domain.Item]](s.Users[0].Caller, http.MethodGet, fmt.Sprint("/v1/alerts?limit=", n), nil).Items
}

// Teach has everyone like Security and dislike Marketing, past the warm-up.
func (s *School) Teach() {
	for range 8 {
		for i, author := range []string{"Security", "Marketing"} {
			for _, item := range s.Push(author, 3) {
				for _, user := range s.Users {
					user.Rate(item.ID, []domain.Thumb{domain.Up, domain.Down}[i])
				}
			}
			s.Drain()
		}
	}
}
