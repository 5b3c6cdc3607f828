package reader_test

import (
	"fmt"
	"html"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/source/greader"
	"feedme/shared/source/greader/greadertest"
	"feedme/shared/wire"
)

// account is an empty account at a reader, real or not.
type account struct {
	url, username, password string
	// fetchFeeds returns once the reader has fetched all of the account's feeds again.
	fetchFeeds func()
}

func TestJourneyOnTheStandIn(t *testing.T) {
	onBoth(t, func(t *testing.T, product domain.ReaderProduct) {
		app := hosttest.New(t)
		reader := greadertest.New(t, product, app.Now)
		journey(t, app, account{reader.URL, greadertest.Username, greadertest.Password, reader.FetchFeeds})
	})
}

// journey is a user's first days: they connect a reader with 150 stars, new entries arrive, the unwanted ones turn
// read, a star and an "unread" change the next scores, and they leave again.
func journey(t *testing.T, app *hosttest.App, at account) {
	press := newPress(t)
	person := signIn(t, at)
	starred := press.publish(150, "space")
	press.publish(20, "space")
	for _, topic := range []string{"football", "cooking", "markets", "gardens"} {
		press.publish(50, topic)
	}
	person.subscribe(press.url, "News")
	at.fetchFeeds()
	person.tag("a", "starred", starred...)
	before := person.unreadTitles()
	if len(before) != 370 {
		t.Fatalf("the reader has %d unread entries, want 370", len(before))
	}

	user := app.User("ada")
	// Stars tell the filter nothing of how rare a like is, so on the default budget it would hold only a few.
	user.Do(http.MethodPatch, "/v1/me", wire.SettingsChange{MissBudget: new(0.5)})
	request := wire.NewReader{URL: at.url, Username: at.username, Password: "wrong"}
	if _, err := user.Client.ConnectReader(t.Context(), request); err == nil || !strings.Contains(err.Error(), "Settings >") {
		t.Fatalf("a wrong password gave %v, want the place to mend it", err)
	}
	request.Password = at.password
	_, err := user.Client.ConnectReader(t.Context(), request)
	app.Must(err)
	app.Advance(time.Minute)
	connected, err := user.Client.Reader(t.Context())
	if err != nil || connected.Feeds != 1 || connected.Examples != 150 {
		t.Fatalf("the connection is %+v (%v), want 1 feed and 150 examples", connected, err)
	}
	if feed := subscriptionNamed(t, user, "R&D news"); !feed.Private || !slices.Equal(feed.Topics, []string{"News"}) {
		t.Errorf("the feed is %+v, want it private with its folder as its topic", feed)
	}

	nextPoll := func() {
		at.fetchFeeds()
		app.Advance((domain.ReaderInterval + 1) * time.Minute)
	}
	wanted := press.publish(10, "space")
	unwanted := map[string][]string{"cooking": press.publish(20, "cooking"), "gardens": press.publish(20, "gardens")}
	nextPoll()
	unread := person.unreadTitles()
	isUnread := func(title string) bool { return slices.Contains(unread, title) }
	items := historyByTitle(user)
	for _, title := range slices.Concat(wanted, unwanted["cooking"], unwanted["gardens"]) {
		if isUnread(title) != (items[title].Verdict == domain.Deliver) {
			t.Errorf("%q has the verdict %q, and unread is %v", title, items[title].Verdict, isUnread(title))
		}
	}
	if lost := slices.DeleteFunc(slices.Concat(before, wanted), isUnread); len(lost) > 0 {
		t.Errorf("wanted or older entries were marked read: %q", lost)
	}
	held := slices.DeleteFunc(slices.Concat(unwanted["cooking"], unwanted["gardens"]), isUnread)
	t.Logf("%d of 40 unwanted entries turned read", len(held))
	if len(held) < 5 {
		t.Fatal("that is too few")
	}

	toStar, toLike, toMarkUnread := held[0], held[1], held[len(held)-1]
	person.tag("a", "starred", toStar)
	person.tag("r", "read", toMarkUnread)
	nextPoll()
	model, err := user.Client.Model(t.Context())
	if err != nil || model.Ratings.Up != 2 || model.HeldAndLiked != 2 {
		t.Errorf("there are %+v ratings and %d known misses (%v), want 2 likes that are both misses",
			model.Ratings, model.HeldAndLiked, err)
	}
	for _, topic := range []string{"cooking", "gardens"} {
		if !slices.Contains(unwanted[topic], toStar) && !slices.Contains(unwanted[topic], toMarkUnread) {
			continue
		}
		later := press.publish(20, topic)
		nextPoll()
		was, is := meanScore(user, unwanted[topic]), meanScore(user, later)
		t.Logf("the mean score of %s went from %.2f to %.2f", topic, was, is)
		if is < 1.1*was {
			t.Errorf("a like did not raise the scores of %s", topic)
		}
	}

	// This user gives likes and never a dislike, which must not be taken to mean that they like everything.
	football := press.publish(20, "football")
	nextPoll()
	unread = person.unreadTitles()
	if len(slices.DeleteFunc(football, isUnread)) == 0 {
		t.Error("nothing turns read since the likes")
	}

	user.Rate(items[toLike].ID, domain.Up)
	app.Drain()
	unread = person.unreadTitles()
	if !isUnread(toMarkUnread) || !isUnread(toLike) {
		t.Error("an entry that the user marked unread, or liked in FeedMe, is read")
	}

	result, err := user.Client.DisconnectReader(t.Context(), wire.Disconnection{MarkUnread: true})
	unread = person.unreadTitles()
	stillRead := slices.DeleteFunc(press.titles(), isUnread)
	if err != nil || !result.Finished || !slices.Equal(stillRead, []string{toStar}) {
		t.Errorf("disconnecting gave %+v (%v) and left %q read, want only the starred one", result, err, stillRead)
	}
}

func meanScore(user hosttest.User, titles []string) (mean float32) {
	items := historyByTitle(user)
	for _, title := range titles {
		mean += *items[title].Score / float32(len(titles))
	}
	return mean
}

var vocabulary = map[string][]string{
	"space":    strings.Fields("telescope orbit galaxy rocket lander comet nebula astronaut satellite quasar eclipse probe"),
	"football": strings.Fields("striker penalty league keeper derby transfer coach midfield stadium offside trophy referee"),
	"cooking":  strings.Fields("sourdough risotto garlic skillet marinade pastry broth saffron oven dumpling butter recipe"),
	"markets":  strings.Fields("bonds inflation shares dividend merger earnings futures lender tariff equity yield banker"),
	"gardens":  strings.Fields("compost tulip pruning seedling mulch hedge orchard trellis weeds greenhouse lawn soil"),
}

// press is a feed on loopback, for a reader to fetch.
type press struct {
	url    string
	random *rand.Rand

	mu     sync.Mutex
	bodies map[string]string // by title
}

func newPress(t *testing.T) *press {
	p := &press{random: rand.New(rand.NewPCG(1, 2)), bodies: map[string]string{}}
	server := httptest.NewServer(p)
	t.Cleanup(server.Close)
	p.url = server.URL + "/feed.xml"
	return p
}

// publish adds n entries about a topic, and returns their titles.
func (p *press) publish(n int, topic string) (titles []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	phrase := func(length int) string {
		words := slices.Clone(vocabulary[topic])
		p.random.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
		return strings.Join(words[:length], " ")
	}
	for range n {
		title := fmt.Sprintf("%s & %s %d", phrase(3), phrase(1), len(p.bodies))
		p.bodies[title] = "<p>" + phrase(7) + "</p>"
		titles = append(titles, title)
	}
	return titles
}

func (p *press) titles() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Sorted(maps.Keys(p.bodies))
}

func (p *press) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	titles := p.titles()
	p.mu.Lock()
	defer p.mu.Unlock()
	w.Header().Set("Content-Type", "application/rss+xml")
	fmt.Fprintf(w, `<rss version="2.0"><channel><title>R&amp;D news</title><link>%s</link>`, p.url)
	for _, title := range titles {
		link := p.url + "/" + domain.HashID(12, title)
		fmt.Fprintf(w, "<item><guid>%s</guid><link>%s</link><title>%s</title><description>%s</description></item>",
			link, link, html.EscapeString(title), html.EscapeString(p.bodies[title]))
	}
	fmt.Fprint(w, "</channel></rss>")
}

// person uses a reader as a phone app would, through its API.
type person struct {
	t         *testing.T
	client    *greader.Client
	api       string
	auth, key string
}

func signIn(t *testing.T, at account) *person {
	page, err := url.Parse(at.url)
	must(t, err)
	reader := domain.Reader{Username: at.username, Password: at.password}
	reader.Address, reader.Product, err = greader.Find(t.Context(), http.DefaultClient, page)
	must(t, err)
	p := &person{t: t, api: reader.Address}
	p.client, err = greader.SignIn(t.Context(), http.DefaultClient, reader)
	must(t, err)
	answer := p.send(http.MethodPost, "/accounts/ClientLogin", url.Values{"Email": {at.username}, "Passwd": {at.password}})
	_, auth, _ := strings.Cut(answer, "Auth=")
	p.auth = strings.TrimSpace(auth)
	p.key = p.send(http.MethodGet, "/reader/api/0/token", nil)
	return p
}

func (p *person) send(method, path string, form url.Values) string {
	p.t.Helper()
	request, err := http.NewRequestWithContext(p.t.Context(), method, p.api+path, strings.NewReader(form.Encode()))
	must(p.t, err)
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Authorization", "GoogleLogin auth="+p.auth)
	response, err := http.DefaultClient.Do(request)
	must(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		p.t.Fatalf("%s at the reader: %s %s (%v)", path, response.Status, body, err)
	}
	return strings.TrimSpace(string(body))
}

func (p *person) subscribe(address, folder string) {
	form := url.Values{"T": {p.key}, "ac": {"subscribe"}, "s": {"feed/" + address}, "a": {"user/-/label/" + folder}}
	p.send(http.MethodPost, "/reader/api/0/subscription/edit", form)
}

// tag adds ("a") or removes ("r") a state of the entries with some titles.
func (p *person) tag(action, state string, titles ...string) {
	form := url.Values{"T": {p.key}, action: {"user/-/state/com.google/" + state}}
	for id, entry := range p.entries() {
		if slices.Contains(titles, entry.Alert.Title) {
			form.Add("i", fmt.Sprintf("tag:google.com,2005:reader/item/%016x", uint64(id)))
		}
	}
	p.send(http.MethodPost, "/reader/api/0/edit-tag", form)
}

func (p *person) entries() map[domain.EntryID]greader.Entry {
	ids, err := p.client.All(p.t.Context())
	must(p.t, err)
	entries, err := p.client.Entries(p.t.Context(), ids)
	must(p.t, err)
	return entries
}

func (p *person) unreadTitles() (titles []string) {
	for _, entry := range p.entries() {
		if !entry.Read {
			titles = append(titles, entry.Alert.Title)
		}
	}
	return titles
}
