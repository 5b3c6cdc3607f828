package web

import (
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// choice is one option of a menu, or one of a set of radio buttons.
type choice struct{ Value, Label, Hint string }

func labelOf(choices []choice, value string) string {
	if i := slices.IndexFunc(choices, func(c choice) bool { return c.Value == value }); i >= 0 {
		return choices[i].Label
	}
	return value
}

var verdicts = []choice{
	{Value: "", Label: "All"},
	{Value: string(domain.Deliver), Label: "Delivered"},
	{Value: string(domain.Hold), Label: "Held"},
	{Value: string(domain.Duplicate), Label: "Duplicate"},
	{Value: string(domain.Backlog), Label: "Backlog"},
}

type historyView struct {
	wire.HistoryFilter
	wire.Page[row]
	Verdicts []choice
	Sources  []wire.Subscription
	Topics   []string
	// Older is set past the first page.
	Older bool
}

// Narrowed reports whether any filter is set.
func (h historyView) Narrowed() bool { return h.HistoryFilter != wire.HistoryFilter{} }

// ByLink reports whether the search is for a link, which asks what became of one alert.
func (h historyView) ByLink() bool { return webLink(h.Text) != "" }

// With returns the address of the history with one parameter changed.
func (h historyView) With(name, value string) string {
	query := url.Values{"q": {h.Text}, "source": {h.Source}, "topic": {h.Topic}, "verdict": {string(h.Verdict)}}
	query.Set(name, value)
	for name := range query {
		if query.Get(name) == "" {
			query.Del(name)
		}
	}
	return strings.TrimSuffix("./?"+query.Encode(), "?")
}

func (v *visit) historyPage() error {
	filter := wire.HistoryFilter{Source: v.field("source"), Topic: v.field("topic"), Verdict: domain.Verdict(v.field("verdict")), Text: v.field("q")}
	cursor, err := v.cursor()
	if err != nil {
		return err
	}
	page, err := v.svc.History(v.ctx, v.User, filter, wire.Paging{Cursor: cursor})
	if err != nil {
		return err
	}
	subs, err := v.svc.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := historyView{filter, wire.Page[row]{Items: v.rows(page.Items), Next: page.Next}, verdicts, subs, topicsOf(subs), cursor != ""}
	if len(subs)+len(page.Items) == 0 && !view.Narrowed() && !view.Older {
		return v.redirect(v.Root + "start/sources")
	}
	for i := range view.Items {
		view.Items[i].Explained = view.ByLink()
	}
	return v.render("history", "History", view)
}

// cursor returns the alert after which a list goes on, if it is not the first page.
func (v *visit) cursor() (string, error) {
	cursor := v.field("cursor")
	if cursor != "" && domain.Arrival(cursor).IsZero() {
		return "", domain.ErrNotFound
	}
	return cursor, nil
}

// topicsOf lists the topics of subscriptions in lower case, which is how they are compared.
func topicsOf(subs []wire.Subscription) []string {
	var topics []string
	for _, sub := range subs {
		for _, topic := range sub.Topics {
			topics = append(topics, strings.ToLower(topic))
		}
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}
