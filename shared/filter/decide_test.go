package filter

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"
	"gonum.org/v1/gonum/floats"

	"feedme/shared/domain"
	"feedme/shared/filter/meaning"
	"feedme/shared/filter/tally"
)

func TestEveryJudgeLearnsOppositeTastes(t *testing.T) {
	tm := newTeam(t)
	for i := range 30 {
		for title, thumb := range map[string]domain.Thumb{"postgres index": domain.Up, "football derby": domain.Down} {
			alert := tm.alert(fmt.Sprint(title, " ", i))
			tm.rate("ada", alert, thumb)
			tm.rate("bo", alert, -thumb)
		}
	}
	for _, tm.Judge = range domain.Judges[1:] {
		for user, titles := range map[string][2]string{"ada": {"postgres index", "football derby"}, "bo": {"football derby", "postgres index"}} {
			liked, disliked := tm.decide(user, tm.alert(titles[0])).Assessment, tm.decide(user, tm.alert(titles[1])).Assessment
			if liked.Score < 0.5 || disliked.Score > 0.5 || liked.Score < liked.Threshold {
				t.Errorf("%s for %s: %v and %v, with a threshold of %v", tm.Judge, user, liked.Score, disliked.Score, liked.Threshold)
			}
		}
	}
}

func TestShadowDeliversWhatItWouldHold(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 30)
	tm.reader("ada").Shadow = true
	if out := tm.decide("ada", tm.alert("football derby")); out.Verdict != domain.Deliver || out.Reason.By != domain.ByShadow || out.Assessment.Chance != 1 {
		t.Errorf("%+v", out)
	}
}

func TestSecondLookHearsATeammate(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 30)
	alert := tm.alert("football")
	reading := tm.scorer(alert).Read()
	look := func(threshold float32) Outcome {
		reader := *tm.reader("ada")
		reader.Model.Thresholds[combinedJudge] = []float32{0, threshold}
		out, err := tm.scorer(alert).Reconsider(reading, reader, tm.now)
		if err != nil {
			t.Fatal(err)
		}
		return out
	}
	threshold := look(0).Assessment.Score * 1.01
	before := look(threshold)
	tm.record(tm.vote("bo", alert, domain.Up))
	after := look(threshold)
	if before.Verdict != domain.Hold || after.Verdict != domain.Deliver || after.Reason.By != domain.BySecondLook || !(Evidence(&after.Assessment)[formPeers] > 0) {
		t.Errorf("before: %+v\nafter: %+v", before, after)
	}
}

func TestStatedInterestsHelpFromTheFirstDay(t *testing.T) {
	tm := newTeam(t)
	r := tm.reader("ada")
	r.Settings.Interests = domain.Interests{
		Words: []string{"Heat pumps"}, Authors: []string{"Émile Zola"},
		Topics: map[string]domain.TopicView{"energy": {Liking: 7, Familiarity: 6}, "sport": {Liking: 1}},
	}
	score := func(title, author, topic string) float32 {
		alert := tm.alert(title)
		alert.Authors, r.Topics = []string{author}, []string{topic}
		return tm.decide("ada", alert).Assessment.Score
	}
	plain := score("A report", "Bo", "other")
	if word, author, liked, disliked := score("A heat pump", "Bo", "other"), score("A report", "emile zola", "other"),
		score("A report", "Bo", "Energy"), score("A report", "Bo", "sport"); min(word, author, liked) < plain+0.1 || disliked > plain-0.1 {
		t.Errorf("plain %v, word %v, author %v, liked topic %v, disliked topic %v", plain, word, author, liked, disliked)
	}
}

func TestReadabilityIsLearnedFromAnswers(t *testing.T) {
	tm := newTeam(t)
	const easy, hard = "We fix the bug now", "Incomprehensible institutionalised counterrevolutionary characteristics"
	for range 16 {
		for title, readable := range map[string]float64{easy: 1, hard: 0} {
			thumb := tm.vote("ada", tm.alert(title), domain.Up)
			thumb.Feedback.Values = map[string]float64{domain.Readable: readable}
			tm.record(thumb)
			tm.train("ada")
		}
	}
	readable := func(title string) float64 {
		return Evidence(new(tm.decide("ada", tm.alert(title)).Assessment))[formReadability]
	}
	if a, b := readable("It is a new day"), readable("Multidimensional phenomenological considerations"); !(a > 0.7 && b < 0.3) {
		t.Errorf("easy text has %v and hard text %v", a, b)
	}
}

func TestDamagedModelsAreErrors(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 8)
	alert, cut := tm.alert("postgres"), *tm.reader("ada")
	cut.Model.SVM.Vectors = cut.Model.SVM.Vectors[1:]
	if _, err := tm.scorer(alert).Decide(domain.Reading{}, cut, tm.now); err == nil {
		t.Error("a truncated SVM gave a verdict")
	}
	clear(tm.Model.Covariance)
	if _, err := tm.scorer(alert).Decide(domain.Reading{}, *tm.reader("ada"), tm.now); err == nil {
		t.Error("a singular covariance gave a verdict")
	}
}

func TestExplanationIsTheRealArithmetic(t *testing.T) {
	tm := newTeam(t)
	tm.teach("ada", 30)
	s, reader := tm.scorer(tm.alert("Football derby index")), *tm.reader("ada")
	scored, err := s.score(s.Read(), reader, tm.now)
	if err != nil {
		t.Fatal(err)
	}
	parts := s.breakDown(scored, reader)
	c := s.combiner
	average := scored.blend
	average.similarity = reader.Model.Taste.Offset
	average.others = c.offset + c.slope*c.normal.Mean[likingVariable]
	usual := average.logOdds()
	near(t, "an average alert's log odds plus each form's part",
		usual+floats.Sum(parts.byForm[:]), scored.logOdds[combinedJudge], 1e-9)

	shown := tm.decide("ada", s.item.alert).Assessment
	near(t, "the strongest feature shown", float64(shown.Features[0].Weight), floats.Min(parts.byFeature), 0.005)
	near(t, "the strongest form shown", float64(shown.Forms[0].Weight), floats.Min(parts.byForm[:]), 0.005)

	s.team.Judge = domain.JudgeNB
	background := tally.Team.Counts(s.totals).LogOdds()
	near(t, "NB's background plus its terms",
		background+floats.Sum(s.breakDown(scored, reader).byFeature), scored.logOdds[0], 1e-9)
}

func TestAMissingVectorGoesInTheAlertsFavour(t *testing.T) {
	tm := firstDay(t)
	alert := tm.about(football)
	with := tm.decide("ada", alert)
	tm.encoder = meaning.None{}
	without := tm.decide("ada", alert)
	share := BudgetShare(tm.reader("ada").Model, Parse(alert), &without.Assessment)
	if without.Assessment.Score <= with.Assessment.Score || share != missingVectorShare {
		t.Errorf("with a vector %+v, without %+v", with.Assessment, without.Assessment)
	}
	if strings.Contains(with.Reason.Text, "words alone") || !strings.Contains(without.Reason.Text, "words alone") {
		t.Errorf("with a vector %q, without %q", with.Reason.Text, without.Reason.Text)
	}
}

func TestDecisionStaysUnderAKilobyte(t *testing.T) {
	tm, long := newTeam(t), strings.Repeat("𠮷", 300)
	alert := func(value string) domain.Alert {
		a := tm.alert(value + " " + strings.Repeat(string([]rune(value)[0]), 40))
		a.Attributes = map[string]domain.Value{long + "1": domain.Text(value), long + "2": domain.Text(value), long + "3": domain.Text(value)}
		return a
	}
	for range 10 {
		tm.rate("ada", alert(long), domain.Down)
		tm.rate("ada", alert("x"), domain.Up)
	}
	last := alert(long)
	mostFeatures := 0
	for _, tm.Judge = range domain.Judges {
		out := tm.decide("ada", last)
		stored, err := cbor.Marshal(domain.Decision{
			User: "ada", Alert: last.ID, Source: last.ID, Verdict: out.Verdict, Reason: out.Reason, Assessment: &out.Assessment,
			Destinations: slices.Repeat([]string{"12345678"}, 5),
		})
		if err != nil || len(stored) > 850 { // the rest is for its key
			t.Errorf("%s: %d bytes, %v", tm.Judge, len(stored), err)
		}
		mostFeatures = max(mostFeatures, len(out.Assessment.Features))
	}
	if mostFeatures < 2 {
		t.Errorf("no decision had more than %d features", mostFeatures)
	}
}

func TestTheLargestModelFitsOneRecord(t *testing.T) {
	tm := newTeam(t)
	chance := rand.New(rand.NewPCG(1, 2))
	unique := func(n int) []string {
		words := make([]string, n)
		for i := range words {
			words[i] = fmt.Sprint("w", chance.Uint64())
		}
		return words
	}
	title := func() string { return strings.Join(unique(40), " ") }
	for i := range 150 {
		alert := tm.alert(title())
		alert.Authors = unique(8)
		alert.Tags = unique(8)
		vote := tm.vote("ada", alert, []domain.Thumb{domain.Up, domain.Up, domain.Down}[i%3])
		vote.Implicit = i%3 == 0
		tm.record(vote)
	}
	interests := &tm.reader("ada").Settings.Interests
	for i := range 50 {
		tm.examples["ada"] = append(tm.examples["ada"], domain.Example{ID: fmt.Sprint(i), Title: title()})
		interests.Words = append(interests.Words, title())
	}
	tm.train("ada")
	stored, err := cbor.Marshal(tm.reader("ada").Model)
	if err != nil || len(stored) > 280<<10 {
		t.Errorf("%d bytes, %v", len(stored), err)
	}
}
