package train_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/host"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

// countingEncoder is the stand-in, with a state that a test can change and a count of the texts that it was given.
type countingEncoder struct {
	mu    sync.Mutex
	state meaning.State
	texts int
	// calls has the number of texts in each call.
	calls []int
	// most, unless zero, is how many texts a call has time for.
	most int
	// busy makes it run out of time, and patience is how long it was given.
	busy     bool
	patience time.Duration
}

func (e *countingEncoder) State() meaning.State {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.state
}

func (e *countingEncoder) Encode(ctx context.Context, texts []string) ([]meaning.Vector, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if deadline, _ := ctx.Deadline(); e.busy {
		e.patience = time.Until(deadline)
		return make([]meaning.Vector, len(texts)), context.DeadlineExceeded
	}
	if e.most > 0 && len(texts) > e.most {
		e.texts += e.most
		made, _ := meaning.StandIn{}.Encode(ctx, texts[:e.most])
		return append(made, make([]meaning.Vector, len(texts)-e.most)...), context.DeadlineExceeded
	}
	e.texts += len(texts)
	e.calls = append(e.calls, len(texts))
	return meaning.StandIn{}.Encode(ctx, texts)
}

// pupil is a user whose inbox has alerts on databases, which they like, and on football.
type pupil struct {
	hosttest.User
	app     *hosttest.App
	inbox   hosttest.Inbox
	encoder *countingEncoder
	sent    int
}

func newPupil(t *testing.T, state meaning.State) *pupil {
	t.Parallel()
	p := &pupil{encoder: &countingEncoder{state: state}}
	p.app = hosttest.New(t, func(c *host.Config) { c.Meaning = p.encoder })
	p.User = p.app.User("ada")
	p.inbox = p.Inbox("news")
	return p
}

// receive pushes n alerts, on the two subjects in turn.
func (p *pupil) receive(n int) []domain.Item {
	subjects := []string{"postgres index vacuum", "football derby striker"}
	alerts := make([]wire.PushedAlert, n)
	for i := range alerts {
		p.sent++
		alerts[i].Title = fmt.Sprintf("%s story%d", subjects[i%2], p.sent)
	}
	p.app.SetClock(p.app.Now().Add(time.Minute))
	p.inbox.Push(alerts...)
	return p.History()[:n]
}

func (p *pupil) ask(limit int) wire.Teach {
	return hosttest.Call[wire.Teach](p.Caller, http.MethodGet, fmt.Sprint("/v1/teach?limit=", limit), nil)
}

func (p *pupil) answer(questions int) {
	for range questions {
		item := p.ask(1).Items[0]
		if strings.HasPrefix(item.Title, "postgres") {
			p.Rate(item.ID, domain.Up)
		} else {
			p.Rate(item.ID, domain.Down)
		}
		p.app.Drain()
	}
}

func (p *pupil) expectEncoded(want int, when string) {
	p.app.T.Helper()
	if p.encoder.texts != want {
		p.app.T.Errorf("%s, %d texts have been encoded, want %d", when, p.encoder.texts, want)
	}
}

func TestOnlyWhatAModelWillScoreIsEncodedAndOnlyOnce(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	p.receive(40)
	p.expectEncoded(0, "before any teaching")
	p.ask(1)
	p.app.Drain()
	p.expectEncoded(40, "after opening Teach")
	p.answer(10)
	p.expectEncoded(40, "after rating")

	p.Rule(`has(title, "football")`, domain.Hold)
	ruled := slices.DeleteFunc(p.receive(10), func(item domain.Item) bool { return item.Reason.By != domain.ByRule })
	p.expectEncoded(45, "after ten alerts of which a rule decided five")
	p.Rate(ruled[0].ID, domain.Down)
	p.expectEncoded(45, "while the user waits for a rating")
	p.app.Drain()
	p.expectEncoded(46, "after rating what a rule decided")
}

func TestTeachingShowsWhatWouldBeHeld(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	if empty := p.ask(3); len(empty.Items) != 0 || !strings.Contains(empty.Progress.Summary, "no alerts") {
		t.Errorf("with no alerts: %+v", empty)
	}
	p.receive(40)
	if first := p.ask(3); len(first.Items) != 3 || !strings.Contains(first.Progress.Summary, "3 more alerts") {
		t.Errorf("at first: %+v", first)
	}
	p.answer(16)
	taught := p.ask(200)
	progress := taught.Progress
	if len(taught.Items) != 24 || progress.Learning || progress.Recent != 40 || progress.WouldHold < 1 || progress.WouldHold > 20 {
		t.Errorf("%d alerts are left, with %+v", len(taught.Items), progress)
	}
	preview := hosttest.Call[wire.Preview](p.Caller, http.MethodGet, "/v1/model/preview", nil)
	if preview.Scored != progress.Recent || preview.Budgets[5].Under != progress.WouldHold {
		t.Errorf("the preview has %d of %d, and Teach %+v", preview.Budgets[5].Under, preview.Scored, progress)
	}
	model := hosttest.Call[wire.Model](p.Caller, http.MethodGet, "/v1/model", nil)
	if model.Misses != nil || model.ExpectedMisses == nil || *model.ExpectedMisses > model.MissBudget {
		t.Errorf("measured %v, expected %v", model.Misses, model.ExpectedMisses)
	}
}

func TestWordsServeUntilTheSentenceModelHasCome(t *testing.T) {
	p := newPupil(t, meaning.Loading)
	p.receive(40)
	p.answer(10)
	if reason := p.receive(1)[0].Reason.Text; !strings.Contains(reason, "words alone") {
		t.Errorf("while it loads: %q", reason)
	}
	p.expectEncoded(0, "while it loads")
	p.encoder.state = meaning.Ready
	p.receive(1)
	if reason := p.receive(1)[0].Reason.Text; strings.Contains(reason, "words alone") {
		t.Errorf("once it is ready: %q", reason)
	}
}

func TestAnInstantAlertWaitsAtMostThirtySecondsForItsVector(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	p.receive(40)
	p.answer(10)
	p.encoder.busy = true
	item := p.receive(1)[0]
	if item.Verdict != domain.Deliver || !strings.Contains(item.Reason.Text, "words alone") {
		t.Errorf("got %s, %+v", item.Verdict, item.Reason)
	}
	if p.encoder.patience <= 0 || p.encoder.patience > 30*time.Second {
		t.Errorf("the encoder was given %v", p.encoder.patience)
	}
}

func TestExamplesGivenBeforeAnyAlertComeToHold(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	user, err := p.app.Store.User(t.Context(), domain.DefaultTeam, p.ID)
	p.app.Must(err)
	var examples []domain.Example
	for i := range 10 {
		examples = append(examples, domain.Example{ID: fmt.Sprint(i), Title: fmt.Sprint("postgres vacuum paper", i)})
	}
	p.app.Must(p.app.Store.SaveExamples(t.Context(), user, examples))
	p.app.Must(p.app.Pipeline.Train.Refit(t.Context(), user))
	p.app.Drain()
	p.receive(40)
	latest := p.receive(1)[0]
	if latest.Reason.By != domain.ByModel || !strings.Contains(latest.Reason.Text, "one of your examples") {
		t.Errorf("got %+v", latest.Reason)
	}
}

func TestAWithdrawnRatingLeavesTheModel(t *testing.T) {
	p := newPupil(t, meaning.Ready)
	rated := p.receive(21)[0]
	p.Rate(rated.ID, domain.Up)
	p.app.Drain()
	if reason := p.receive(1)[0].Reason.Text; !strings.Contains(reason, rated.Title) {
		t.Errorf("after the rating: %q", reason)
	}
	p.Do(http.MethodDelete, "/v1/alerts/"+rated.ID+"/rating", nil)
	p.app.Drain()
	if reason := p.receive(1)[0].Reason.Text; strings.Contains(reason, rated.Title) {
		t.Errorf("after its withdrawal: %q", reason)
	}
}

func TestTimeOnThePageNeverRewritesAThumb(t *testing.T) {
	p := newPupil(t, meaning.Off)
	user, err := p.app.Store.User(t.Context(), domain.DefaultTeam, p.ID)
	p.app.Must(err)
	for _, item := range p.receive(30) {
		p.Rate(item.ID, domain.Up)
		var racers sync.WaitGroup
		racers.Go(func() { p.app.Must(p.app.Service.Ratings.Read(t.Context(), user, item.ID, time.Second)) })
		racers.Go(func() { p.Rate(item.ID, domain.Down) })
		racers.Wait()
	}
	p.app.Drain()
	if got := p.Counts("").User; got != (wire.Count{Down: 30}) {
		t.Errorf("got %+v", got)
	}

	item := p.receive(1)[0]
	p.Rate(item.ID, domain.Down)
	for range 2 {
		p.app.Must(p.app.Service.Ratings.Read(t.Context(), user, item.ID, time.Second))
	}
	feedback, err := p.app.Service.Ratings.Feedback(t.Context(), user, item.ID)
	if err != nil || feedback.Values[domain.TimeOnPage] != 2000 || p.Latest().Rating != domain.Down {
		t.Errorf("two readings left %+v and a rating of %d, %v", feedback, p.Latest().Rating, err)
	}
}
