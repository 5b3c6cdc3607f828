package train_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"feedme/shared/domain"
	"feedme/shared/filter"
	"feedme/shared/filter/meaning"
	"feedme/shared/host/hosttest"
	"feedme/shared/store/table"
	"feedme/shared/wire"
)

// rewrite changes a stored record behind the store's back.
func rewrite[T any](app *hosttest.App, partition string, change func(*T)) {
	key := table.Key{Partition: partition, Sort: "-"}
	items, err := app.Table.Get(app.T.Context(), table.Strong, key)
	app.Must(err)
	var record T
	if item, found := items[key]; found {
		app.Must(cbor.Unmarshal(item.Data, &record))
	}
	change(&record)
	data, err := cbor.Marshal(record)
	app.Must(err)
	_, err = app.Table.Write(app.T.Context(), table.Write{Item: table.Item{Key: key, Data: data, Version: 1}})
	app.Must(err)
}

// upgradeFromFormat2 makes the pupils' models and vectors those of a release that named no encoder, and starts
// the migration.
func upgradeFromFormat2(pupils ...*pupil) {
	app := pupils[0].app
	for _, p := range pupils {
		rewrite(app, p.Team+"/model/"+p.ID, func(model *domain.UserModel) { model.Encoder = "" })
		rewrite(app, p.Team+"/fits", func(fits *domain.Fits) {
			fit := fits.Users[p.ID]
			fit.Encoder = ""
			fit.Version++
			fits.Users[p.ID] = fit
		})
		for _, item := range p.History() {
			old := p.Team + "/vector/" + item.ID
			rewrite(app, old, func(vector *[]byte) { *vector = slices.Repeat([]byte{1}, meaning.Dimensions) })
			current := table.Item{Key: table.Key{Partition: old + "@" + domain.Encoder, Sort: "-"}}
			_, err := app.Table.Write(app.T.Context(), table.Write{Action: table.Delete, Item: current})
			app.Must(err)
		}
	}
	rewrite(app, "*/format", func(version *int) { *version = 2 })
	app.Must(app.Store.CheckFormat(app.T.Context()))
}

func (p *pupil) model() wire.Model {
	return hosttest.Call[wire.Model](p.Caller, http.MethodGet, "/v1/model", nil)
}

func TestAnotherEncodersModelHoldsNothingUntilItIsFittedAgain(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	p.receive(40)
	p.answer(16)
	before := p.model()
	p.encoder.state, p.encoder.texts = meaning.Loading, 0
	upgradeFromFormat2(p)
	p.app.Advance(time.Minute)

	for _, item := range p.receive(20) {
		if item.Verdict != domain.Deliver || !strings.Contains(item.Reason.Text, filter.RelearningNote) {
			t.Fatalf("during the download: %s, %q", item.Verdict, item.Reason.Text)
		}
	}
	if warmUp := p.model().WarmUp; warmUp.Done || warmUp.Summary != filter.RelearningNote {
		t.Errorf("during the download: %+v", warmUp)
	}

	p.encoder.state = meaning.Ready
	p.app.Advance(time.Minute)
	p.expectEncoded(60, "with no alert since the download")
	if after := p.model(); !after.WarmUp.Done || after.Ratings != before.Ratings || len(p.History()) != 60 {
		t.Errorf("afterwards: %+v, %+v, and %d alerts", after.WarmUp, after.Ratings, len(p.History()))
	}
	isHeld := func(item domain.Item) bool { return item.Verdict == domain.Hold }
	if !slices.ContainsFunc(p.receive(20), isHeld) {
		t.Error("nothing is held afterwards")
	}
}

func TestTheBusiestUserIsEncodedAgainFirst(t *testing.T) {
	first := newPupil(t, meaning.Ready)
	pupils := []*pupil{first}
	for _, name := range []string{"bob", "cy"} {
		user := first.app.User(name)
		pupils = append(pupils, &pupil{User: user, app: first.app, inbox: user.Inbox(name), encoder: first.encoder})
	}
	for i, alerts := range []int{20, 30, 10} {
		pupils[i].receive(alerts)
		pupils[i].answer(2)
	}
	first.encoder.calls = nil
	upgradeFromFormat2(pupils...)
	first.app.Advance(2 * time.Minute)
	if got := first.encoder.calls; !slices.Equal(got, []int{30, 20, 10}) {
		t.Errorf("the users' texts were encoded in the order %v", got)
	}
}

func TestEncodingThatOutlastsAJobGoesOnWithNoNewAlert(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	p.receive(40)
	p.answer(4)
	p.encoder.most, p.encoder.texts = 15, 0
	upgradeFromFormat2(p)
	p.app.Advance(2 * time.Minute)
	p.expectEncoded(40, "at 15 a job")
}
