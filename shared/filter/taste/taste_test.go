package taste

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"feedme/shared/domain"
	"feedme/shared/filter/feature"
	"feedme/shared/filter/meaning"
)

// world makes up alerts. Each is six words of one subject, which has twenty words of its own.
type world struct {
	t      *testing.T
	chance *rand.Rand
	made   int
}

func newWorld(t *testing.T) *world { return &world{t: t, chance: rand.New(rand.NewPCG(1, 2))} }

var subjects = []string{"sport", "science", "cooking", "politics"}

func (w *world) document(source, title string) *Document {
	vectors, err := meaning.StandIn{}.Encode(w.t.Context(), []string{title})
	if err != nil {
		w.t.Fatal(err)
	}
	return NewDocument(feature.Of(domain.Alert{Source: source, Title: title}), vectors[0])
}

func (w *world) title(subject string) string {
	var words []string
	for _, n := range w.chance.Perm(20)[:6] {
		words = append(words, fmt.Sprint(subject, n))
	}
	return strings.Join(words, " ")
}

// alerts makes n unrated entries of the stream on each of some subjects.
func (w *world) alerts(n int, subjects ...string) []Entry {
	var entries []Entry
	for range n {
		for _, subject := range subjects {
			w.made++
			title := w.title(subject)
			entries = append(entries, Entry{
				Document: w.document("news", title), Alert: fmt.Sprint(w.made), Title: title, InStream: true,
			})
		}
	}
	return entries
}

// rate returns the entries with a thumb each, which is up for those that pass a test.
func rate(entries []Entry, likes func(Entry) bool) []Entry {
	rated := slices.Clone(entries)
	for i, entry := range rated {
		rated[i].Origin, rated[i].Liking = domain.Disliked, -1
		if likes(entry) {
			rated[i].Origin, rated[i].Liking = domain.Liked, 1
		}
	}
	return rated
}

func about(subjects ...string) func(Entry) bool {
	return func(e Entry) bool {
		return slices.ContainsFunc(subjects, func(s string) bool { return strings.HasPrefix(e.Title, s) })
	}
}

func (w *world) fit(teammates []domain.SharedTaste, entries ...[]Entry) *Result {
	w.t.Helper()
	result, err := Fit(slices.Concat(entries...), teammates)
	if err != nil {
		w.t.Fatal(err)
	}
	return result
}

func (w *world) share(entries ...[]Entry) domain.SharedTaste {
	w.t.Helper()
	shared, err := FitShared(slices.Concat(entries...))
	if err != nil || shared == nil {
		w.t.Fatalf("got %v, %v", shared, err)
	}
	return *shared
}

// logOdds is the mean of what a model gives twenty new alerts on a subject.
func (w *world) logOdds(r *Result, subject string) float64 {
	sum := 0.0
	for range 20 {
		sum += r.Taste.Offset + Score(r.Taste, w.document("news", w.title(subject))).Likeness
	}
	return sum / 20
}

func TestTheLinearModelScoresAsTheKernelDoes(t *testing.T) {
	w := newWorld(t)
	stream := w.alerts(10, subjects...)
	teammate := w.share(rate(w.alerts(5, subjects...), about("sport")), stream)
	example := Entry{Document: w.document("", w.title("science")), Origin: domain.Imported}
	outsider := Entry{Document: w.document("news", w.title("sport"))}
	r := w.fit([]domain.SharedTaste{teammate}, rate(w.alerts(3, subjects...), about("sport")), stream, []Entry{example, outsider})

	want := r.LogOdds[len(r.LogOdds)-1]
	if got := r.Taste.Offset + Score(r.Taste, outsider.Document).Likeness; math.Abs(got-want) > 5e-3 {
		t.Errorf("the stored model gives %v, and the kernel %v", got, want)
	}
}

func TestARatedAlertIsScoredWithoutItsOwnThumb(t *testing.T) {
	w := newWorld(t)
	rated, stream := rate(w.alerts(10, subjects...), about("sport")), w.alerts(10, subjects...)
	stray := rate(w.alerts(1, "cooking"), about("cooking"))
	if got := w.fit(nil, stray, rated, stream).LogOdds[0]; got > -1 {
		t.Errorf("a like on a disliked subject has log odds of %v", got)
	}
}

func TestLikesThatWereSoughtOutDoNotFlattenTheCalibration(t *testing.T) {
	w := newWorld(t)
	rated, stream := rate(w.alerts(10, subjects...), about("sport")), w.alerts(20, subjects...)
	var odd []Entry
	for i := range 10 {
		odd = append(odd, rate(w.alerts(1, fmt.Sprint("odd", i, "x")), about("odd"))...)
	}
	asked := w.logOdds(w.fit(nil, odd, rated, stream), "cooking")
	for i := range odd {
		odd[i].Occasion = Sought
	}
	if sought := w.logOdds(w.fit(nil, odd, rated, stream), "cooking"); sought > asked-0.3 {
		t.Errorf("noise has %v after likes that were sought, and %v after ones that were asked for", sought, asked)
	}
}

func TestStarsAloneLeaveExamplesTheirCalibration(t *testing.T) {
	w := newWorld(t)
	examples, stream := w.examples(10, "sport"), w.alerts(20, subjects...)
	stars := rate(w.alerts(30, "sport"), about("sport"))
	for i := range stars {
		stars[i].Occasion = Delivered
	}
	before, after := w.fit(nil, examples, stream).Taste, w.fit(nil, stars, examples, stream).Taste
	if after.Offset != before.Offset {
		t.Errorf("the offset went from %v to %v", before.Offset, after.Offset)
	}
}

func TestANewcomerFollowsTheTeammateWhoAgreesWithThem(t *testing.T) {
	w := newWorld(t)
	stream := w.alerts(20, subjects...)
	teammates := []domain.SharedTaste{
		w.share(rate(w.alerts(25, subjects...), about("sport", "science")), stream),
		w.share(rate(w.alerts(25, subjects...), about("cooking")), stream),
	}
	// The newcomer has rated neither science nor politics.
	few := rate(w.alerts(3, "sport", "cooking"), about("sport"))
	lead := func(r *Result) float64 { return w.logOdds(r, "science") - w.logOdds(r, "politics") }
	if alone, helped := lead(w.fit(nil, few, stream)), lead(w.fit(teammates, few, stream)); helped < alone+0.5 {
		t.Errorf("science leads politics by %v alone, and by %v in the team", alone, helped)
	}
}

func TestATeammatesThumbsOnTheSameAlertsAreNoForecast(t *testing.T) {
	w := newWorld(t)
	stream := w.alerts(20, subjects...)
	whims := rate(w.alerts(15, subjects...), func(Entry) bool { return w.chance.IntN(2) == 0 })
	twins := slices.Repeat([]domain.SharedTaste{w.share(whims, stream)}, 4)
	alone, inTeam := w.fit(nil, whims, stream).Taste.Slope, w.fit(twins, whims, stream).Taste.Slope
	if inTeam > alone+0.3 {
		t.Errorf("thumbs that no text foretells gave a slope of %v alone, and of %v in the team", alone, inTeam)
	}
}

func TestNothingPrivateReachesTeammates(t *testing.T) {
	w := newWorld(t)
	rated, stream := rate(w.alerts(5, subjects...), about("sport")), w.alerts(10, subjects...)
	private := slices.Concat(rate(w.alerts(3, "merger"), about("merger")), w.alerts(3, "merger"))
	for i := range private {
		private[i].Private = true
	}
	examples := []Entry{{Document: w.document("", w.title("merger")), Origin: domain.Imported}}
	if !reflect.DeepEqual(w.share(rated, stream), w.share(private, rated, stream, examples)) {
		t.Error("private alerts or examples changed the shared taste")
	}
	if shared, err := FitShared(private); shared != nil || err != nil {
		t.Errorf("private ratings alone gave %v, %v", shared, err)
	}
}

func TestWhatIsNewIsUnfamiliar(t *testing.T) {
	w := newWorld(t)
	model := w.fit(nil, rate(w.alerts(10, subjects...), about("sport")), w.alerts(20, subjects...)).Taste
	usual := w.title("cooking")
	if got := StandingOf(model, w.document("news", usual)).Familiarity; got < 0.6 {
		t.Errorf("a usual alert has %v", got)
	}
	for what, d := range map[string]*Document{
		"source":   w.document("blog", usual),
		"language": w.document("news", usual+" für"),
		"subject":  w.document("news", w.title("opera")),
	} {
		if got := StandingOf(model, d).Familiarity; got > 0.3 {
			t.Errorf("a new %s has %v", what, got)
		}
	}
}

func TestAnUnratedSourceIsUsualAmongHundreds(t *testing.T) {
	w := newWorld(t)
	rated := rate(w.alerts(10, subjects...), about("sport"))
	for i, entry := range rated {
		rated[i].Document = w.document(fmt.Sprint("feed", i), entry.Title)
	}
	model := w.fit(nil, rated, w.alerts(20, subjects...)).Taste
	if got := StandingOf(model, w.document("another", rated[1].Title)).Familiarity; got < 0.99 {
		t.Errorf("got %v", got)
	}
}

func TestOnlyWhatIsAlikeIsNamed(t *testing.T) {
	w := newWorld(t)
	const liked = "harbour pilots strike over night shifts"
	rated := rate([]Entry{{Document: w.document("news", liked), Title: liked}}, about("harbour"))
	model := w.fit(nil, rated, w.alerts(20, subjects...)).Taste
	for title, want := range map[string]bool{
		"harbour pilots end strike over shifts": true,
		"night trains return between capitals":  false,
	} {
		withVector := w.document("news", title)
		for _, d := range []*Document{withVector, NewDocument(withVector.set, nil)} {
			if got := Alike(model, d, true) != nil; got != want {
				t.Errorf("%q, with %d bytes of vector: named is %v", title, len(d.Vector), got)
			}
		}
	}
}

func TestEveryThirdQuestionIsAboutWhatLooksLikeNoise(t *testing.T) {
	w := newWorld(t)
	entries := slices.Concat(rate(w.alerts(12, subjects...), about("sport")), w.alerts(20, subjects...))
	r := w.fit(nil, entries)
	for n, logOdds := range pick(r.LogOdds, r.Questions(9)) {
		if n%exploreEvery == 2 && logOdds > -1 {
			t.Errorf("question %d has log odds of %v", n+1, logOdds)
		}
	}
}

func TestQuestionsSoonReachARareSubject(t *testing.T) {
	w := newWorld(t)
	entries := slices.Concat(w.alerts(95, "politics"), w.alerts(48, "sport", "cooking"), w.alerts(10, "science"))
	asked := pick(entries, w.fit(nil, entries).Questions(6))
	if !slices.ContainsFunc(asked, about("science")) {
		t.Errorf("six questions missed the subject of one alert in twenty")
	}
}
