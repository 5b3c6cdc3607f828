package classify

import (
	"context"
	"fmt"
	"slices"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/store"
	"feedme/shared/store/table"
)

// model is what the filter needs for one batch. It is read once, and turned to each alert in order.
type model struct {
	run        *run
	items      map[string]*filter.Item
	tallies    domain.Tallies
	team       domain.TeamModel
	readers    map[string]*filter.Reader
	signatures []domain.Signature
	readings   map[string]domain.Reading

	// The alert in hand. It is weighed only if someone's decision gets as far as the model.
	alert domain.Alert
	item  *filter.Item
	sheet *filter.Sheet
}

func (r *run) loadModel(ctx context.Context) (m *model, err error) {
	m = &model{run: r, items: map[string]*filter.Item{}, readers: map[string]*filter.Reader{}, readings: map[string]domain.Reading{}}
	users := make([]string, len(r.subscribers))
	for i, s := range r.subscribers {
		users[i] = s.user.ID
	}
	var names []string
	for _, alert := range r.alerts {
		m.items[alert.ID] = filter.Parse(alert)
		names = append(names, m.items[alert.ID].Names(users...)...)
	}
	slices.Sort(names)
	// Only a second look depends on the very latest rating. Other reads may lag, at half the price.
	if m.tallies, err = r.step.Store.Tallies(ctx, r.team.ID, table.Consistency(r.batch.SecondLook), slices.Compact(names)); err != nil {
		return nil, err
	}
	if m.team, err = r.step.Store.TeamModel(ctx, r.team.ID); err != nil {
		return nil, err
	}
	if m.signatures, err = r.step.Store.Signatures(ctx, r.team.ID); err != nil {
		return nil, err
	}
	models, err := r.step.Store.UserModels(ctx, r.team.ID, table.Eventual, users...)
	if err != nil {
		return nil, err
	}
	for _, s := range r.subscribers {
		history, err := r.step.Store.Decisions(ctx, s.user, store.Span{Reverse: true, Limit: filter.History})
		if err != nil {
			return nil, err
		}
		m.readers[s.user.ID] = &filter.Reader{ID: s.user.ID, Settings: s.user.Settings, Model: models[s.user.ID], Topics: s.sub.Topics, History: history, Shadow: s.sub.Mode == domain.Shadow}
	}
	return m, nil
}

func (m *model) turnTo(alert domain.Alert) {
	m.alert, m.item, m.sheet = alert, m.items[alert.ID], nil
}

// ask has the model decide the alert in hand for a subscriber. Even a panic is only an error, since an
// alert that cannot be scored must still be delivered.
func (m *model) ask(s subscriber) (outcome filter.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if m.sheet == nil {
		m.sheet = m.item.Weigh(m.tallies, m.run.team.Judge, m.team)
	}
	reading, read := m.readings[m.alert.ID]
	if !read {
		reading = m.sheet.Read(m.signatures)
		m.readings[m.alert.ID] = reading
		if !m.alert.Private && !m.run.batch.Backlog {
			m.signatures = m.item.Join(m.signatures)
		}
	}
	if m.run.batch.SecondLook {
		return m.sheet.Reconsider(reading, *m.readers[s.user.ID], m.run.step.Now())
	}
	return m.sheet.Decide(reading, *m.readers[s.user.ID], m.run.step.Now())
}

func (m *model) decided(decisions []domain.Decision) store.Decided {
	decided := store.Decided{Decisions: decisions, Readings: m.readings}
	if len(m.readings) > 0 && !m.run.batch.Backlog {
		decided.Signatures = m.signatures
	}
	return decided
}
