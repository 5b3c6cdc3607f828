package outbox

import (
	"context"
	"fmt"

	"feedme/shared/domain"
	"feedme/shared/notify"
	"feedme/shared/store"
)

// addCheckIns adds a status for each check-in that has shown one of the held alerts among some decisions.
func (s *Step) addCheckIns(
	ctx context.Context, user domain.User, decisions []domain.Decision, statuses map[string][]domain.DeliveryStatus,
) error {
	held := map[string]bool{}
	var span store.Span
	for _, decision := range those(decisions, domain.Decision.HeldByModel) {
		held[decision.Alert] = true
		span.From = domain.Earlier(span.From, decision.Alert)
	}
	if len(held) == 0 {
		return nil
	}
	checkIns, err := s.Store.CheckInsOf(ctx, user, span)
	if err != nil {
		return err
	}
	for _, checkIn := range checkIns {
		to, _ := user.Destination(checkIn.Destination)
		at := situation{now: s.Now(), settings: user.Settings, to: to}
		for _, alert := range those(checkIn.Shown(), func(alert string) bool { return held[alert] }) {
			statuses[alert] = append(statuses[alert], at.checkInStatus(checkIn))
		}
	}
	return nil
}

func (s *situation) checkInStatus(checkIn domain.CheckIn) domain.DeliveryStatus {
	format := "Shown in a check-in that was sent to “%s” %s."
	if notify.Collected(s.to.Kind) {
		format = "In a check-in that was left for “%s” to collect %s."
	}
	return domain.DeliveryStatus{
		Destination: s.to.ID,
		Name:        s.to.Name,
		State:       domain.StageCheckIn,
		Sent:        checkIn.Sent,
		Text:        fmt.Sprintf(format, s.to.Name, s.when(checkIn.Sent)),
	}
}
