package web

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/duplicate"
	"feedme/shared/wire"
)

var (
	verdictTabs = []choice{
		{Value: "", Label: "All"},
		{Value: string(domain.Deliver), Label: "Kept"},
		{Value: string(domain.Hold), Label: "Held"},
		{Value: string(domain.Duplicate), Label: "Duplicate"},
		{Value: string(domain.Backlog), Label: "Backlog"},
	}
	ratingOptions = []choice{
		{Value: "", Label: "Rated or not"},
		{Value: "up", Label: "Liked"},
		{Value: "down", Label: "Disliked"},
		{Value: "none", Label: "Not rated"},
	}
	// The values of sinceOptions are days.
	sinceOptions = []choice{
		{Value: "", Label: "Any time"},
		{Value: "1", Label: "Last 24 hours"},
		{Value: "7", Label: "Last 7 days"},
		{Value: "30", Label: "Last 30 days"},
	}
	sortOptions = []choice{
		{Value: "", Label: "Latest first"},
		{Value: wire.ByScore, Label: "Best first"},
	}
)

// historyParameters are what the history's address may have, apart from a cursor.
var historyParameters = []string{"q", "source", "topic", "verdict", "rating", "since", "sort"}

// menu is one of the history's filters.
type menu struct {
	Name    string
	Label   string
	Options []choice
	Chosen  string
}

type historyView struct {
	// HasReader is set if the user reads in a feed reader, and so needs no destination.
	HasReader bool
	Query     url.Values
	// ByLink is set if the search is for a link, which asks what became of one alert.
	ByLink bool
	Rows   []row
	// Near has the alerts whose links have the host and path of the one searched for, if none has that link.
	Near []row
	// Later is set past the first page, and Next is the cursor of the page after this one.
	Later bool
	Next  string
	// SearchedTo is how far back a search has looked that is to be continued.
	SearchedTo time.Time
	// Problem is why the search was refused.
	Problem string

	Tabs      []choice
	Menus     []menu
	MoreMenus []menu
	// Failing has the user's feeds that cannot be read.
	Failing []wire.Subscription
	// Refusing has the user's inboxes that could not read their latest request.
	Refusing []wire.Subscription
}

// Narrowed reports whether any filter is set.
func (h historyView) Narrowed() bool { return len(h.Query) > 0 }

// HasMore reports whether any of MoreMenus is set.
func (h historyView) HasMore() bool {
	return slices.ContainsFunc(h.MoreMenus, func(m menu) bool { return m.Chosen != "" })
}

// With returns the address of the history with one parameter changed.
func (h historyView) With(name, value string) string {
	query := url.Values{}
	maps.Copy(query, h.Query)
	query.Del(name)
	if value != "" {
		query.Set(name, value)
	}
	return strings.TrimSuffix("./?"+query.Encode(), "?")
}

func (v *visit) historyPage() error {
	subs, err := v.svc.Feeds.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	view := historyView{Query: v.historyQuery(), ByLink: duplicate.Pasted(v.field("q")) != "", Tabs: verdictTabs}
	err = v.searchHistory(&view)
	if errors.Is(err, domain.ErrInvalid) {
		view.Problem = sentence(err.Error())
	} else if err != nil {
		return err
	}
	if len(subs)+len(view.Rows) == 0 && !view.Narrowed() && !view.Later && !v.Guest() {
		return v.redirect(v.Root + "start/sources")
	}
	view.HasReader = wire.HasReader(subs)
	view.addMenus(subs)
	for _, sub := range subs {
		switch {
		case v.Guest(), sub.Health.State != wire.StateFailing && sub.Health.State != wire.StateGone:
		case sub.Kind == domain.Inbox:
			view.Refusing = append(view.Refusing, sub)
		default:
			view.Failing = append(view.Failing, sub)
		}
	}
	return v.render("history", "History", view)
}

// historyQuery reads the filters that are set. A link is looked for everywhere, whichever tab it was pasted on.
func (v *visit) historyQuery() url.Values {
	if duplicate.Pasted(v.field("q")) != "" {
		return url.Values{"q": {v.field("q")}}
	}
	query := url.Values{}
	for _, name := range historyParameters {
		if v.field(name) != "" {
			query.Set(name, v.field(name))
		}
	}
	return query
}

func (v *visit) searchHistory(view *historyView) error {
	filter := wire.HistoryFilter{
		Text:    view.Query.Get("q"),
		Source:  view.Query.Get("source"),
		Topic:   view.Query.Get("topic"),
		Verdict: domain.Verdict(view.Query.Get("verdict")),
		Rating:  view.Query.Get("rating"),
		Sort:    view.Query.Get("sort"),
	}
	if days, err := strconv.ParseUint(view.Query.Get("since"), 10, 12); err == nil {
		filter.Since = v.Now().AddDate(0, 0, -int(days))
	}
	cursor, err := v.cursor()
	if err != nil {
		return err
	}
	page, err := v.svc.History.Search(v.ctx, v.User, filter, wire.Paging{Cursor: cursor})
	if err != nil {
		return err
	}
	view.Rows = v.rows(page.Items)
	if view.showsStories() {
		view.Rows, err = v.storyRows(page.Items)
		if err != nil {
			return err
		}
	}
	view.Later = cursor != ""
	view.Next = page.Next
	view.SearchedTo = domain.Arrival(page.Next)
	if !view.ByLink {
		return nil
	}
	for i := range view.Rows {
		view.Rows[i].Explained = true
	}
	if len(view.Rows) > 0 || view.Later {
		return nil
	}
	filter.Near = true
	near, err := v.svc.History.Search(v.ctx, v.User, filter, wire.Paging{Limit: 5})
	view.Near = v.rows(near.Items)
	return err
}

func (h *historyView) addMenus(subs []wire.Subscription) {
	newMenu := func(name, label string, options []choice) menu {
		chosen := h.Query.Get(name)
		// The address may name something that is not on offer, such as a source that is no longer followed.
		if !slices.ContainsFunc(options, func(option choice) bool { return option.Value == chosen }) {
			options = append(slices.Clone(options), choice{Value: chosen, Label: "Another"})
		}
		return menu{Name: name, Label: label, Options: options, Chosen: chosen}
	}
	sources := []choice{{Label: "All sources"}}
	for _, sub := range subs {
		sources = append(sources, choice{Value: sub.Source, Label: sub.Title})
	}
	h.Menus = []menu{newMenu("source", "Source", sources)}
	topics := []choice{{Label: "All topics"}}
	for _, topic := range topicsOf(subs) {
		topics = append(topics, choice{Value: topic, Label: topic})
	}
	if len(topics) > 1 {
		h.Menus = append(h.Menus, newMenu("topic", "Topic", topics))
	}
	h.MoreMenus = []menu{
		newMenu("rating", "Your rating", ratingOptions),
		newMenu("since", "Arrived", sinceOptions),
		newMenu("sort", "Order", sortOptions),
	}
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
