package classify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/rule"
	"feedme/shared/pipeline/notice"
	"feedme/shared/store"
)

// A batch whose rules need more than maxBatchWork is split into jobs so small that they cannot, and other teams'
// work gets a turn between those.
const (
	heavyBatchDecisions = 4
	maxBatchWork        = heavyBatchDecisions * rule.MaxWork
)

var errTooMuchWork = errors.New("the batch's rules need too long for one job")

// applyRules tries each subscriber's rules on each alert, and fills in r.ruled.
func (r *run) applyRules(ctx context.Context) error {
	if r.batch.Backlog || r.batch.Source == domain.NoticeSource {
		return nil
	}
	alerts := r.alerts
	if slices.ContainsFunc(r.subscribers, readsSummary) {
		var err error
		if alerts, err = r.step.Store.WithTexts(ctx, r.team.ID, alerts); err != nil {
			return fmt.Errorf("reading whole texts: %w", err)
		}
	}

	r.ruled = map[store.DecisionRef]rule.Result{}
	work := 0
	for _, s := range r.subscribers {
		lists, err := LoadLists(ctx, r.step.Store, s.user, s.user.Rules)
		if err != nil {
			return err
		}
		for _, alert := range alerts {
			if work > maxBatchWork {
				return errTooMuchWork
			}
			result := rule.Match(s.user.Rules, rule.NewInput(alert, s.user, s.sub, lists, r.step.Now()))
			work += min(result.Work, rule.MaxWork) // work that would have passed the limit was never done
			if result.Matched || result.Err != nil {
				r.ruled[refOf(alert, s)] = result
			}
		}
	}
	return nil
}

func readsSummary(s subscriber) bool {
	return slices.ContainsFunc(s.user.Rules, func(r domain.Rule) bool { return rule.ReadsSummary(r.When) })
}

// LoadLists returns those of a user's lists that some rules read. It reads only what is not in memory.
func LoadLists(ctx context.Context, records *store.Store, user domain.User, rules []domain.Rule) (rule.Lists, error) {
	lists := rule.Lists{}
	for _, ref := range user.Lists {
		if !slices.ContainsFunc(rules, func(r domain.Rule) bool { return slices.Contains(rule.ListsIn(r.When), ref.Name) }) {
			continue
		}
		if list, ok := rule.PreparedList(ref); ok {
			lists[ref.Name] = list
			continue
		}
		words, err := records.List(ctx, user, ref.Name)
		if errors.Is(err, domain.ErrNotFound) {
			continue // it has just been deleted; a rule that reads it fails, and so delivers
		}
		if err != nil {
			return nil, fmt.Errorf("reading list %s of user %s: %w", ref.Name, user.ID, err)
		}
		lists[ref.Name] = rule.NewList(words)
	}
	return lists, nil
}

// reportRunOutsEvery is how often a user is reminded of a rule that keeps running out.
const reportRunOutsEvery = 24 * time.Hour

// reportRunOuts tells each subscriber whose rules ran out of time.
func (r *run) reportRunOuts(ctx context.Context) error {
	for _, s := range r.subscribers {
		i := slices.IndexFunc(r.alerts, func(alert domain.Alert) bool {
			return errors.Is(r.ruled[refOf(alert, s)].Err, rule.ErrRanOut)
		})
		if i < 0 || r.toldRecently(s.user) {
			continue
		}
		err := r.reportRunOut(ctx, s.user, r.ruled[refOf(r.alerts[i], s)].Rule)
		if err != nil && !errors.Is(err, errAlreadyTold) && !errors.Is(err, domain.ErrNotFound) {
			return fmt.Errorf("telling user %s that a rule ran out: %w", s.user.ID, err)
		}
	}
	return nil
}

func (r *run) toldRecently(user domain.User) bool {
	since := r.step.Now().Add(-reportRunOutsEvery)
	return slices.ContainsFunc(user.Rules, func(saved domain.Rule) bool { return saved.RanOut.After(since) })
}

var errAlreadyTold = errors.New("another run has told the user")

func (r *run) reportRunOut(ctx context.Context, user domain.User, stopped domain.Rule) error {
	now := r.step.Now()
	batch, err := notice.Save(ctx, r.step.Store, r.team.ID, []string{user.ID}, domain.Alert{
		ID:    domain.AlertID(now, 0, user.ID+stopped.ID),
		Title: "Your rules need too much time",
		Summary: "They were stopped at this one: " + rule.Quote(stopped, nil) + ". Alerts on which that happens " +
			"are delivered. Simplify it or the rules before it: a list is much quicker than a pattern or a loop.",
		URL:     r.step.BaseURL + "/rules",
		Private: true,
	})
	if err != nil {
		return err
	}
	markRule := func(u *domain.User) error {
		i := slices.IndexFunc(u.Rules, func(saved domain.Rule) bool { return saved.ID == stopped.ID })
		if i < 0 || r.toldRecently(*u) {
			return errAlreadyTold
		}
		u.Rules[i].RanOut = now
		return nil
	}
	return r.step.Jobs.Commit(ctx, []domain.Job{{Batch: &batch}}, func(filed []domain.Job) error {
		_, err := r.step.Store.UpdateUser(ctx, user, markRule, filed...)
		return err
	})
}
