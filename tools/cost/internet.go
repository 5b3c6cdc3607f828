package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// What the feeds are like.
const (
	titleWords   = 9
	summaryWords = 50
	vocabulary   = 20_000
	topics       = 10
	feedLength   = 20
	// requestBytes is what a request sends besides its body: headers and a TLS handshake.
	requestBytes = 1500
)

// internet is the feeds and the chat service. The meter's lock guards it.
type internet struct {
	meter  *meter
	random *rand.Rand
	ranks  *rand.Zipf
	// feeds has each host's entries as XML, oldest first, and chats each user's unrated messages.
	feeds map[string][]string
	chats map[string][]message
}

// message is an alert in a chat.
type message struct {
	topic int
	link  string // the rating links, less their last word
}

func newInternet(m *meter, random *rand.Rand) *internet {
	return &internet{
		meter:  m,
		random: random,
		ranks:  rand.NewZipf(random, 1.05, 20, vocabulary-1),
		feeds:  map[string][]string{},
		chats:  map[string][]message{},
	}
}

func feedHost(n int) string { return fmt.Sprintf("feed%d.example", n) }

// word spells a number in seven letters that stemming leaves alone.
func word(n int) string {
	const consonants, vowels = "bdfgkmpvz", "aou"
	var letters []byte
	for range 3 {
		letters = append(letters, consonants[n%9], vowels[n/9%3])
		n /= 27
	}
	return string(letters) + string("kp"[n%2])
}

// text draws words by Zipf's law. One in four is from the topic's own ranking.
func (in *internet) text(topic, length int) string {
	words := make([]string, length)
	for i := range words {
		rank := int(in.ranks.Uint64())
		if in.random.IntN(4) == 0 {
			rank = (rank + (topic+1)*vocabulary/(topics+1)) % vocabulary
		}
		words[i] = word(rank)
	}
	return strings.Join(words, " ")
}

// publish adds an entry to a feed. Half of a feed's entries are on one topic.
func (in *internet) publish(feed int, now time.Time) {
	host := feedHost(feed)
	topic := feed % topics
	if in.random.IntN(2) == 0 {
		topic = in.random.IntN(topics)
	}
	title := in.text(topic, titleWords)
	in.feeds[host] = append(in.feeds[host], fmt.Sprintf(
		`<item><title>%s</title><link>https://%s/topic%d/%s</link><guid>%[2]s-%[5]d</guid><author>Writer %d</author>`+
			`<category>%s</category><category>%s</category><pubDate>%s</pubDate><description>%s.</description></item>`,
		title, host, topic, strings.ReplaceAll(title, " ", "-"), len(in.feeds[host]), 5*feed+in.random.IntN(5),
		in.text(topic, 1), in.text(topic, 1), now.Format(time.RFC1123Z), in.text(topic, summaryWords)))
}

var chatItem = regexp.MustCompile(`example/topic(\d+)/.*?(/r/[\w.-]+/)up`)

// RoundTrip serves a feed, with an ETag, or takes a chat message.
func (in *internet) RoundTrip(r *http.Request) (*http.Response, error) {
	m := in.meter
	w := httptest.NewRecorder()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sentBytes += requestBytes
	if r.Method == http.MethodPost {
		body, err := io.ReadAll(r.Body)
		m.sentBytes += float64(len(body))
		m.call(1, chatWait)
		m.counts["messages"]++
		if match := chatItem.FindSubmatch(body); match != nil {
			topic, _ := strconv.Atoi(string(match[1]))
			in.chats[r.URL.Path] = append(in.chats[r.URL.Path], message{topic, string(match[2])})
		}
		fmt.Fprint(w, "ok")
		return w.Result(), err
	}
	m.call(1, 0)
	m.current.fetched = true
	entries := in.feeds[r.URL.Host]
	etag := fmt.Sprintf(`"%d"`, len(entries))
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
	} else {
		listed := strings.Join(entries[max(0, len(entries)-feedLength):], "")
		fmt.Fprintf(w, `<rss version="2.0"><channel><title>News from %s</title>%s</channel></rss>`, r.URL.Host, listed)
	}
	response := w.Result()
	response.Request = r
	return response, nil
}
