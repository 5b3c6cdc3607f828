package web

import (
	"slices"
	"strconv"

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

// FirstCalm returns the first destination that a person reads, or nil. A webhook is not one.
func (s startView) FirstCalm() *wire.Destination {
	for _, destination := range s.Destinations {
		if destination.Calm && !destination.RoutedOnly {
			return &destination
		}
	}
	return nil
}

// Pace is the choice that stands for the present settings: the size of the digest, or "0" for alerts as they come.
func (s startView) Pace(settings domain.Settings) string {
	if !s.FirstCalm().DigestOnly {
		return "0"
	}
	return strconv.Itoa(settings.Digest.Shown())
}

// startWithPace takes the answer to how the user wants their alerts, for every destination that a person reads.
func (v *visit) startWithPace() error {
	if v.field("best") == "" { // the digest's present size is not among the choices, and none was chosen
		return v.done("start/rate", "")
	}
	best, err := v.number("best", "the size of a digest")
	if err != nil {
		return err
	}
	digestOnly := best != 0
	if digestOnly {
		digest := v.User.Settings.Digest
		digest.Size = best
		if _, err := v.svc.Settings.Change(v.ctx, v.User, wire.SettingsChange{Digest: &digest}); err != nil {
			return err
		}
	}
	for _, destination := range v.User.Destinations {
		if !destination.Calm || destination.RoutedOnly || destination.DigestOnly == digestOnly {
			continue
		}
		change := wire.DestinationChange{DigestOnly: &digestOnly}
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
