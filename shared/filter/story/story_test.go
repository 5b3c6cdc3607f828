package story

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
)

var start = time.Date(2026, time.March, 2, 12, 0, 0, 0, time.UTC)

// newsroom tells one user of alerts, all of which are kept.
type newsroom struct {
	index     Index
	encoder   meaning.Encoder
	now       time.Time
	alerts    map[string]domain.Alert
	decisions map[string]domain.Decision
}

func newNewsroom(encoder meaning.Encoder) *newsroom {
	return &newsroom{encoder: encoder, now: start, alerts: map[string]domain.Alert{}, decisions: map[string]domain.Decision{}}
}

func (n *newsroom) tell(tb testing.TB, alert domain.Alert) domain.Decision {
	alert.ID = domain.AlertID(n.now, len(n.alerts), "")
	vectors, _ := n.encoder.Encode(tb.Context(), []string{meaning.Text(alert.Title, alert.Summary)}) // None has none
	sketch := NewSketch(alert, vectors[0])
	n.index.Add(sketch)
	matches := slices.DeleteFunc(n.index.Earlier(sketch, nil), func(m Match) bool { return Apart(n.alerts[m.Alert], alert) })
	first := Join(matches, func(id string) domain.Decision { return n.decisions[id] })
	n.alerts[alert.ID] = alert
	n.decisions[alert.ID] = domain.Decision{Alert: alert.ID, Verdict: domain.Deliver, Story: first}
	return n.decisions[alert.ID]
}

const (
	eruption = "Volcano erupts on the island of Tarvo, forcing thousands to flee"
	retold   = "Thousands flee as Tarvo volcano erupts"
)

func TestAnotherSourcesTellingJoinsTheStoryWithOrWithoutMeaning(t *testing.T) {
	for _, encoder := range []meaning.Encoder{meaning.StandIn{}, meaning.None{}} {
		n := newNewsroom(encoder)
		first := n.tell(t, domain.Alert{Source: "courier", Title: eruption})
		for _, c := range []struct {
			after         time.Duration
			source, title string
			want          string
		}{
			{0, "herald", "A library opens in the old mill", ""},
			{time.Hour, "herald", retold, first.Alert},
			{Window + time.Minute, "gazette", retold, ""},
		} {
			n.now = n.now.Add(c.after)
			if got := n.tell(t, domain.Alert{Source: c.source, Title: c.title}); got.Story != c.want {
				t.Errorf("%T: %q from %s joined %q, want %q", encoder, c.title, c.source, got.Story, c.want)
			}
		}
	}
}

func TestASourceDoesNotJoinAStoryThatItBegan(t *testing.T) {
	n := newNewsroom(meaning.StandIn{})
	n.tell(t, domain.Alert{Source: "courier", Title: eruption})
	n.tell(t, domain.Alert{Source: "herald", Title: retold})
	if got := n.tell(t, domain.Alert{Source: "courier", Title: "Tarvo volcano erupts and thousands flee their homes"}); got.Story != "" {
		t.Errorf("it joined %s", got.Story)
	}
}

// Each title is close to the one before, and the last has nothing of the first.
func TestAStoryDoesNotGrowByChaining(t *testing.T) {
	words := strings.Fields("harbour bridge girder ferry tunnel council budget mayor ballot school teacher union strike railway signal winter")
	for _, encoder := range []meaning.Encoder{meaning.StandIn{}, meaning.None{}} {
		n := newNewsroom(encoder)
		var told []domain.Decision
		for from := 0; from+8 <= len(words); from++ {
			told = append(told, n.tell(t, domain.Alert{Source: fmt.Sprint(from), Title: strings.Join(words[from:from+8], " ")}))
		}
		if told[1].Story != told[0].Alert || told[len(told)-1].Story == told[0].Alert {
			t.Errorf("%T: got %+v", encoder, told)
		}
	}
}

func TestWhatStaysApart(t *testing.T) {
	titled := func(title string) domain.Alert { return domain.Alert{Title: title} }
	linked := func(title, url string) domain.Alert { return domain.Alert{Title: title, URL: url} }
	summed := func(title, summary string) domain.Alert { return domain.Alert{Title: title, Summary: summary} }
	const paper, other = "Sumatriptan for acute migraine in adults", "Acute migraine: a trial of oral sumatriptan"
	const sms = "Delays in sending SMS messages"
	for name, c := range map[string]struct {
		earlier, later domain.Alert
		apart          bool
	}{
		"two DOIs":            {linked(paper, "https://doi.org/10.1000/1"), linked(other, "https://doi.org/10.1000/2"), true},
		"two arXiv ids":       {linked(paper, "https://arxiv.org/abs/2401.00001"), summed(other, "arXiv:2401.00002v1 Announce Type: new"), true},
		"a paper, and news":   {linked(paper, "https://doi.org/10.1000/1"), summed(other, "See doi:10.1000/1."), false},
		"two CVE ids":         {titled("CVE-2027-1001: remote code execution in Quillmail"), titled("Quillmail has a code execution flaw, CVE-2027-2044"), true},
		"CVE ids in the text": {summed("Remote code execution in Quillmail", "It is CVE-2027-1001."), summed("Quillmail has a code execution flaw", "See cve-2027-2044."), true},
		"one CVE id":          {titled("CVE-2027-1001: remote code execution in Quillmail"), titled("Quillmail has a code execution flaw"), false},
		"two versions":        {titled("Harbour 2.4.1 brings faster docking"), titled("Faster docking arrives with Harbour v2.5.0"), true},
		"one version":         {titled("Harbour 2.5 brings faster docking"), titled("Faster docking arrives with Harbour v2.5.0"), false},
		"two candidates":      {titled("Harbour 6.1-rc3 brings faster docking"), titled("Faster docking arrives with Harbour 6.1-rc4"), true},
		"whole versions":      {titled("Harbour 146 brings faster docking"), titled("Faster docking arrives with Harbour 147"), true},
		"versions in text":    {summed("Harbour brings faster docking", "Get 2.4.1 now."), summed("Faster docking arrives with new Harbour", "It is 2.4.2."), true},
		"amounts":             {titled("Giant tuna fetches £2.4m at Tokyo auction"), titled("Tokyo auction: $3.2 million for one bluefin tuna"), false},
		"one form":            {titled("Flood warning for the river Severn at Ashby"), titled("Flood warning for the river Trent at Ashby"), true},
		"only the title":      {summed(sms, "Our carrier in Spain is slow."), summed(sms, "Sign-in codes are late in Canada."), true},
		"all but a country":   {summed(sms, "Our main carrier in Spain is very slow."), summed(sms, "Our main carrier in Canada is very slow."), true},
		"title and gist":      {summed(eruption, "Lava reached the port."), summed(eruption, "Lava has reached the main port, officials say."), false},
		"a stock title":       {titled("Weekly update"), titled("Weekly update"), true},
		"a turn":              {titled("Trial of banker Olsen opens in Oslo"), titled("Oslo court finds the banker Olsen guilty of fraud"), true},
		"a turn in German":    {titled("Trial of banker Olsen opens in Oslo"), titled("Urteil in Oslo: Haft für Bankier Olsen"), true},
		"the same turn":       {titled("Oslo court finds the banker Olsen guilty of fraud"), titled("Urteil in Oslo: Haft für Bankier Olsen"), false},
	} {
		if got := Apart(c.earlier, c.later); got != c.apart {
			t.Errorf("%s: Apart is %v", name, got)
		}
	}
}

func TestWhatIsNoNews(t *testing.T) {
	for name, alert := range map[string]domain.Alert{
		"pushed":      {Pushed: true},
		"operational": {Operational: true},
		"an incident": {URL: "https://status.example/incidents/abc", Summary: "Jan 2, 12:30 UTC Investigating - Mail is slow."},
		"an edit":     {Attributes: map[string]domain.Value{"edited": domain.Flag(true)}},
		"a notice":    {Source: domain.NoticeSource},
	} {
		if IsNews(alert) {
			t.Errorf("%s counts as news", name)
		}
	}
}

func TestAPrivateSketchMatchesOnlyForItsOwner(t *testing.T) {
	var x Index
	private := NewSketch(domain.Alert{ID: domain.AlertID(start, 0, ""), Source: "a", Title: eruption}, nil)
	private.Owner = "ada"
	x.Add(private)
	public := NewSketch(domain.Alert{ID: domain.AlertID(start, 1, ""), Source: "b", Title: retold}, nil)
	if forAda, forBo := x.All(public, []string{"ada"}), x.All(public, []string{"bo"}); len(forAda) != 1 || len(forBo) != 0 {
		t.Errorf("Ada has %v, and Bo %v", forAda, forBo)
	}
}

func TestCountingBitsGivesTheDotProduct(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	p, q := pointOf(madeUp(chance, 0, true)), pointOf(madeUp(chance, 1, true))
	var want float64
	for i := range meaning.Dimensions {
		want += p.at(i) * q.at(i)
	}
	if got := p.dot(q); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheIndexForgets(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	var x Index
	for n := range 2 * MaxSketches {
		x.Add(madeUp(chance, n, false))
	}
	listed := 0
	for _, entries := range x.byWord {
		listed += len(entries)
	}
	if len(x.byAlert) > MaxSketches || listed > 10*MaxSketches {
		t.Errorf("it has %d alerts, and %d entries by word", len(x.byAlert), listed)
	}
}

// madeUp returns the nth sketch of a stream of 5,000 a day.
func madeUp(chance *rand.Rand, n int, withMeaning bool) domain.Sketch {
	words := rand.NewZipf(chance, 1.05, 20, 20_000)
	arrived := start.Add(time.Duration(n) * 24 * time.Hour / 5000)
	sketch := domain.Sketch{Alert: domain.AlertID(arrived, 0, ""), Source: fmt.Sprint(n % 150)}
	for range 10 {
		sketch.Words = append(sketch.Words, uint32(words.Uint64()))
	}
	slices.Sort(sketch.Words)
	sketch.Words = slices.Compact(sketch.Words)
	if withMeaning {
		vector := make([]float32, meaning.Dimensions)
		for i := range vector {
			vector[i] = float32(chance.NormFloat64())
		}
		sketch.Meaning = coarsen(vector)
	}
	return sketch
}

// BenchmarkIndex adds and looks up one alert, after some days of 5,000.
func BenchmarkIndex(b *testing.B) {
	for _, withMeaning := range []bool{true, false} {
		for _, days := range []int{2, 20} {
			b.Run(fmt.Sprintf("meaning=%v/days=%d", withMeaning, days), func(b *testing.B) {
				chance := rand.New(rand.NewPCG(1, 2))
				var x Index
				n := 0
				for ; n < 5000*days; n++ {
					x.Add(madeUp(chance, n, withMeaning))
				}
				for b.Loop() {
					sketch := madeUp(chance, n, withMeaning)
					n++
					x.Add(sketch)
					x.Earlier(sketch, nil)
				}
			})
		}
	}
}
