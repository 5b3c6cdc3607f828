package monitor

import (
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

func TestABubbleIsAsUrgentAsItsAlertsAndNamesTheCriticalOnes(t *testing.T) {
	list := wire.Message{Type: wire.TypeRolledUp}
	for _, next := range []struct {
		priority domain.Priority
		want     byte
	}{{domain.Low, lowUrgency}, {"", normalUrgency}, {domain.Critical, criticalUrgency}} {
		for range 4 {
			list.Items = append(list.Items, wire.MessageItem{Title: "Alert " + string(next.priority), Priority: next.priority})
		}
		if got := urgencyOf(list); got != next.want {
			t.Errorf("with %q: got %d, want %d", next.priority, got, next.want)
		}
	}
	if _, body := bubbleOf(list, false); strings.Count(body, "critical") != 4 || !strings.HasSuffix(body, "and 3 more") {
		t.Errorf("got %s", body)
	}
}
