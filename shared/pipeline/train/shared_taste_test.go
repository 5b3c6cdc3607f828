package train_test

import (
	"net/http"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

func TestAMembersSharedTasteIsStoredAndErasedWithThem(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	p.app.User("bo")
	p.receive(40)
	p.answer(10)
	tastes, err := p.app.Store.SharedTastes(t.Context(), domain.DefaultTeam)
	if err != nil || len(tastes) != 1 || tastes[0].User != p.ID || len(tastes[0].Rated) != 10 {
		t.Fatalf("got %+v, %v", tastes, err)
	}
	p.app.Operator.Do(http.MethodDelete, "/v1/users/"+p.ID, nil)
	p.app.Drain()
	if tastes, err = p.app.Store.SharedTastes(t.Context(), domain.DefaultTeam); err != nil || len(tastes) != 0 {
		t.Errorf("after the user's deletion: %+v, %v", tastes, err)
	}
}
