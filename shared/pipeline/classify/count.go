package classify

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store"
)

// KindShadow is the kind under which a day counts what was delivered only because of shadow mode.
// Its other kinds are the verdicts.
const KindShadow = "shadow"

// countDecisions keeps the daily figures that users see. They are not worth failing the step for:
// its repeat would find the decisions made, and count nothing.
func (r *run) countDecisions(ctx context.Context, made []domain.Decision) {
	counts := map[store.DayCount]int64{}
	day := r.step.Now()
	for _, d := range made {
		r.step.Count("decisions", string(d.Verdict), 1)
		kind := string(d.Verdict)
		switch {
		case d.Reason.By == domain.ByBacklog || d.Reason.By == domain.ByNotice:
			continue
		case r.batch.SecondLook: // it was counted as held on the day that it arrived
			counts[store.DayCount{User: d.User, Kind: string(domain.Hold)}]--
			day = domain.Arrival(d.Alert)
		case d.Reason.By == domain.ByShadow:
			kind = KindShadow
		}
		counts[store.DayCount{User: d.User, Kind: kind}]++
	}
	if len(counts) == 0 {
		return
	}
	if err := r.step.Store.CountDay(ctx, r.team, day, counts); err != nil {
		r.step.Log.Warn("some decisions are missing from the daily figures", "team", r.team.ID, "error", err)
	}
}
