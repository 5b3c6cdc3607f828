package web

import (
	"slices"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

// startView is a step of the first run. How far the user has come is read from what they have.
type startView struct {
	Step int
	sourcesView
	Destinations []wire.Destination
	Teaching     teachView
	firstTest
}

// firstTest has the destination that was just tested, and the title of the alert that followed the test message.
type firstTest struct {
	Tested *testedDestination
	Sent   string
}

// Guide starts the address of a form that the first run shares with another page.
func (v *visit) Guide() string {
	if v.In("start") {
		return "start/"
	}
	return ""
}

func (v *visit) renderStart(title string, view startView) (err error) {
	view.sourcesView, err = v.sources()
	if err != nil {
		return err
	}
	view.Destinations, err = v.svc.Destinations.List(v.ctx, v.User)
	if err != nil {
		return err
	}
	return v.render("start", title, view)
}

func (v *visit) startSources() error { return v.renderStart("Add your feeds", startView{Step: 1}) }

func (v *visit) startDestinations() error {
	view := startView{Step: 2}
	if test := resultOf[firstTest](v); test != nil {
		view.firstTest = *test
	}
	return v.renderStart("Choose where alerts go", view)
}

func (v *visit) startWithDestination() error {
	destination, err := v.createDestination()
	if err != nil {
		return err
	}
	return v.startTest(destination)
}

func (v *visit) startTestAgain() error {
	destination, err := v.svc.Destinations.Get(v.ctx, v.User, v.id())
	if err != nil {
		return err
	}
	return v.startTest(destination)
}

// FirstCalm returns the first destination to which a daily cap applies, or nil. A webhook has none.
func (s startView) FirstCalm() *wire.Destination {
	for _, destination := range s.Destinations {
		if destination.Calm {
			return &destination
		}
	}
	return nil
}

// startWithDailyCap takes the answer to how many alerts a day the user wants, for every destination that has a cap.
func (v *visit) startWithDailyCap() error {
	if v.field("daily_cap") == "" { // the present cap is not among the choices, and none was chosen
		return v.done("start/rate", "")
	}
	dailyCap, err := v.number("daily_cap", "the number of alerts a day")
	if err != nil {
		return err
	}
	destinations, err := v.svc.Destinations.List(v.ctx, v.User)
	if err != nil {
		return err
	}
	var change wire.DestinationChange
	change.DailyCap = &dailyCap
	for _, destination := range destinations {
		if !destination.Calm || destination.DailyCap == dailyCap {
			continue
		}
		if _, err := v.svc.Destinations.Change(v.ctx, v.User, destination.ID, change); err != nil {
			return err
		}
	}
	return v.done("start/rate", "")
}

const startAlerts = 10

// startTest follows a good test with a real alert. The feeds came before there was anywhere to send
// their entries, and the next new one may be days away.
func (v *visit) startTest(destination wire.Destination) error {
	tested, err := v.test(destination)
	if err != nil {
		return err
	}
	history, err := v.svc.History.Search(v.ctx, v.User, wire.HistoryFilter{}, wire.Paging{Limit: startAlerts})
	if err != nil {
		return err
	}
	newest := slices.IndexFunc(history.Items, func(item domain.Item) bool {
		return item.Source != domain.NoticeSource && (item.Verdict == domain.Deliver || item.Verdict == domain.Backlog)
	})
	if !tested.Result.OK || newest < 0 || destination.RoutedOnly {
		return v.doneWith("start/destinations", "", firstTest{Tested: &tested})
	}
	if err := v.svc.Destinations.Forward(v.ctx, v.User, destination.ID, history.Items[newest].ID); err != nil {
		return err
	}
	return v.doneWith("start/destinations", "", firstTest{Tested: &tested, Sent: history.Items[newest].Title})
}

func (v *visit) startRating() error {
	teaching, err := v.teaching()
	if err != nil {
		return err
	}
	return v.renderStart("Teach your filter", startView{Step: 3, Teaching: teaching})
}
