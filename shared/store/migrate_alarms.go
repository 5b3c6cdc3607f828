package store

import (
	"context"

	"feedme/shared/domain"
	"feedme/shared/store/table"
)

// Before format 3, a pending delivery did not say whether it was a notice or the state of an alarm.
var migrateAlarms = migration{name: "pending alarms", to: 3, user: eachOutbox(labelPendingPage)}

func labelPendingPage(ctx context.Context, s *Store, ref domain.OutboxRef, after string) (string, error) {
	const pageSize = 100 // each row's alert is read too
	rows, err := list[domain.Delivery](ctx, s, pageAfter(pending(ref), after, pageSize))
	if err != nil {
		return "", err
	}
	ids := make([]string, len(rows))
	for i, d := range rows {
		ids[i] = d.Alert
	}
	alerts, err := s.Alerts(ctx, ref.Team, ids)
	if err != nil {
		return "", err
	}
	var writes []table.Write
	for _, d := range rows {
		alert := alerts[d.Alert]
		d.Alarm = alert.Alarm()
		d.Resolved = alert.Resolved
		d.Notice = alert.Source == domain.NoticeSource
		if d.Alarm != "" || d.Notice {
			writes = append(writes, put(SlotOf(d).key(ref), d)) // no worker runs during a migration
		}
	}
	if err := s.write(ctx, writes...); err != nil || len(rows) < pageSize {
		return "", err
	}
	return SlotOf(rows[len(rows)-1]).key(ref).Sort, nil
}
