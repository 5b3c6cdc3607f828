package notify

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"feedme/shared/domain"
)

// service is one kind of destination.
type service interface {
	traits() traits
	// owns reports whether u is one of the service's well-known addresses.
	owns(u *url.URL) bool
	// check returns what is wrong with a destination, whose URL parses as u.
	check(d domain.Destination, u *url.URL) error
	// compose makes the request, or returns an error if no message could be sent to d.
	compose(d domain.Destination, m Message, now time.Time) (request, error)
	// judge says what an answer other than 2xx means.
	judge(status int, body string) Result
}

type traits struct {
	pace time.Duration
	// oneTap is set where no link scanner is known to run a page's scripts.
	oneTap bool
}

// request is a JSON POST.
type request struct {
	url    string
	header http.Header
	body   []byte
}

var errBadURL = errors.New("the destination's url is not valid")

var services = map[domain.DestinationKind]service{
	domain.Webhook:    webhook{},
	domain.Slack:      slack{},
	domain.Discord:    discord{},
	domain.Teams:      teams{},
	domain.GoogleChat: googleChat{},
	domain.Mattermost: mattermost{},
	domain.Telegram:   telegram{},
	domain.Ntfy:       ntfy{},
}

func traitsOf(kind domain.DestinationKind) traits {
	if s, ok := services[kind]; ok {
		return s.traits()
	}
	return traits{}
}

// Pace is the least gap between two messages to one destination.
func Pace(kind domain.DestinationKind) time.Duration { return traitsOf(kind).pace }

// Collected reports whether a kind's messages are left in a mailbox for a program to fetch, and not sent.
func Collected(kind domain.DestinationKind) bool {
	return kind == domain.Desktop || kind == domain.AtomFeed
}

// TakesLists reports whether a kind can show a roll-up or digest. If not, every alert goes on its own.
func TakesLists(kind domain.DestinationKind) bool {
	return kind != domain.Custom && kind != domain.AtomFeed
}

// Capacity returns how many of a list's first items one message to d can show, and at least one.
// Send counts the others under "and N more", so a caller who must name them all sends them next.
func Capacity(d domain.Destination, m Message) int { return max(1, min(len(m.Items), 10)) }

// OneTap reports whether a rating link's page may submit itself, by default.
func OneTap(kind domain.DestinationKind) bool { return traitsOf(kind).oneTap }

// Infer returns the kind of a well-known URL.
func Infer(address string) (domain.DestinationKind, bool) {
	if u, err := url.Parse(strings.TrimSpace(address)); err == nil {
		for kind, s := range services {
			if s.owns(u) {
				return kind, true
			}
		}
	}
	return "", false
}

// Check returns domain.ErrInvalid if messages could not be sent to d. It accepts any host, sends
// nothing, and never quotes the URL.
func Check(d domain.Destination) error {
	if d.Kind == domain.Desktop {
		if d.URL != "" {
			return domain.ErrInvalid.Errorf("a desktop destination has no url: `feedme monitor` collects its messages")
		}
		return nil
	}
	s, ok := services[d.Kind]
	if !ok {
		return domain.ErrInvalid.Errorf("unknown kind %q: choose webhook, slack, discord, teams, googlechat, mattermost, telegram, ntfy or desktop", d.Kind)
	}
	if len(d.URL) > domain.MaxURLBytes {
		return domain.ErrInvalid.Errorf("the url has %d bytes and the limit is %d", len(d.URL), domain.MaxURLBytes)
	}
	u, ok := parseWeb(d.URL)
	if !ok || strings.Contains(d.URL, " ") {
		return domain.ErrInvalid.Errorf("the url must be a whole address without spaces, beginning with https:// or http://")
	}
	return s.check(d, u)
}

func parseWeb(address string) (*url.URL, bool) {
	u, err := url.Parse(address)
	return u, err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}

// under reports whether u's host is one of the domains or a subdomain of one.
func under(u *url.URL, domains ...string) bool {
	for _, name := range domains {
		if strings.HasSuffix("."+strings.ToLower(u.Hostname()), "."+name) {
			return true
		}
	}
	return false
}

// judgeChat reads a chat service's status. Services answer 400 both to a bad message and to a bad
// destination, so deadSigns lists what the body says in the second case.
func judgeChat(status int, body string, deadSigns ...string) Result {
	switch status {
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusGone:
		return Result{Dead: true}
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		for _, sign := range deadSigns {
			if strings.Contains(strings.ToLower(body), sign) {
				return Result{Dead: true}
			}
		}
		return Result{Refused: true}
	}
	return Result{}
}

// seconds converts a wait that a service asks for in its body, up to a day.
func seconds(n float64) time.Duration {
	return time.Duration(min(max(n, 0), 24*60*60) * float64(time.Second))
}
