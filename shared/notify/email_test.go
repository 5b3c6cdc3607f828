package notify

import (
	"context"
	"crypto/tls"
	"encoding/base64"
	"mime"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/mailtest"
)

var ada = domain.Destination{Kind: domain.Email, URL: "mailto:ada@example.org"}

func relayAt(url string) Relay { return Relay{URL: url, From: "feedme@example.com"} }

func mailThrough(t *testing.T, relay Relay, to domain.Destination, m Message) Result {
	return NewSender(&http.Client{}, relay, func() time.Time { return now }).Send(t.Context(), to, m)
}

// mailed returns a message as its recipient gets it.
func mailed(t *testing.T, m Message) mailtest.Message {
	t.Helper()
	server := mailtest.Start(t, nil)
	if result := mailThrough(t, relayAt("smtp://"+server.Address), ada, m); !result.OK {
		t.Fatalf("got %+v", result)
	}
	return server.Messages()[0]
}

func TestAMailHasTextHTMLAndItsHeaders(t *testing.T) {
	it := item(publicBase, 1)
	it.Priority = domain.Critical
	m := alert(it)
	m.UnsubscribeURL = publicBase + "/unsubscribe/" + strings.Repeat("t", 100)
	got := mailed(t, m)
	for _, part := range []string{got.Text, got.HTML} {
		expect(t, part, it.Title, it.URL, "Ada Byron", it.Source, it.Summary, it.Up, it.Down, m.UnsubscribeURL)
	}
	for name, want := range map[string]string{
		"From":                  `"FeedMe" <feedme@example.com>`,
		"To":                    "<ada@example.org>",
		"Message-Id":            "<" + mailID(m) + "@example.com>",
		"List-Unsubscribe":      "<" + m.UnsubscribeURL + ">",
		"List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
		"Importance":            "high",
	} {
		if got.Header.Get(name) != want {
			t.Errorf("%s is %q, want %q", name, got.Header.Get(name), want)
		}
	}
}

func TestTheRelayIsGreetedWithTheSendersDomain(t *testing.T) {
	server := mailtest.Start(t, nil)
	relay := Relay{URL: "smtp://" + server.Address, From: "Alerts <feedme@mail.example.com>"}
	mailThrough(t, relay, ada, alert(item(publicBase, 1)))
	if commands := server.Commands(); !strings.HasPrefix(commands, "EHLO mail.example.com\n") {
		t.Errorf("the relay was told:\n%s", commands)
	}
}

func TestOutsideTextStaysTextInAMail(t *testing.T) {
	title := "<script>x</script> =?utf-8?q?decoded?=\r\nBcc: eve@example.org"
	got := mailed(t, alert(Item{Title: title, Summary: "<img src=x>", URL: "javascript:evil"}))
	subject, err := new(mime.WordDecoder).DecodeHeader(got.Header.Get("Subject"))
	if err != nil || !strings.Contains(subject, "?utf-8?q?decoded?= Bcc: eve@") || got.Header.Get("Bcc") != "" {
		t.Errorf("the subject is %q, %v", subject, err)
	}
	for _, markup := range []string{"<script>", "<img", "javascript:"} {
		if strings.Contains(got.HTML, markup) {
			t.Errorf("%q is in %s", markup, got.HTML)
		}
	}
}

func TestADigestOfFiftyIsOneMailThatGmailShowsWhole(t *testing.T) {
	m := papers(TypeDigest, 50)
	m.HeldCount = 290
	m.TeachURL = publicBase + "/teach"
	got := mailed(t, m)
	if Capacity(ada, m) != 50 || len(got.HTML) > 100_000 {
		t.Errorf("a mail takes %d alerts, in %d bytes", Capacity(ada, m), len(got.HTML))
	}
	for _, part := range []string{got.Text, got.HTML} {
		expect(t, part, "held 290 alerts", m.TeachURL, m.MoreURL)
		for _, paper := range m.Items {
			expect(t, part, paper.Title, paper.Summary[:200], paper.Up, paper.Down)
		}
	}
}

func TestAMailIsMeasuredAsItIsEncoded(t *testing.T) {
	m := papers(TypeDigest, 50)
	for i := range m.Items {
		m.Items[i].Summary = strings.Repeat("Новое исследование. ", 100)
	}
	got := mailed(t, m)
	escaped := 0
	for _, b := range []byte(got.HTML) {
		if b >= 0x80 || b == '=' {
			escaped++
		}
	}
	if encoded := len(got.HTML) + 2*escaped; encoded > 102_000 {
		t.Errorf("the HTML is sent as %d bytes, of which Gmail shows 102,000", encoded)
	}
	expect(t, got.HTML, m.Items[49].Title, m.Items[49].Down, "Новое исследование")
}

func TestThePlainMailIsOnlyText(t *testing.T) {
	it := item(publicBase, 1)
	got := mailed(t, plain(alert(it)))
	expect(t, got.Text, it.Title, it.Up)
	if got.HTML != "" || strings.Contains(got.Text, it.URL) {
		t.Errorf("got %+v", got)
	}
}

func TestSMTPAnswers(t *testing.T) {
	for _, c := range []struct {
		command, reply string
		want           Result
		problem        string
	}{
		{"RCPT", "450 4.2.0 greylisted", Result{}, "try again later (450: 4.2.0 greylisted)"},
		{"RCPT", "550 5.1.1 no such user", Result{Dead: true}, "refused the address (550: 5.1.1 no such user)"},
		{"RCPT", "550 5.7.1 relaying denied", Result{}, "relaying denied"},
		{"MAIL", "553 sender unknown", Result{}, "this server's settings"},
		{"AUTH", "535 s3cr3t/pass is wrong", Result{}, "this server's settings (535: [hidden] is wrong)"},
		{".", "451 busy", Result{}, "try again later"},
		{".", "554 looks like spam", Result{Refused: true}, "refused the message (554: looks like spam)"},
		{"QUIT", "421 gone", Result{OK: true}, ""},
	} {
		server := mailtest.Start(t, nil)
		server.Answer(c.command, c.reply)
		got := mailThrough(t, relayAt("smtp://feedme:s3cr3t%2Fpass@"+server.Address), ada, alert(Item{}))
		if meaning(got) != c.want || !strings.Contains(got.Problem, c.problem) {
			t.Errorf("%s %s: got %+v", c.command, c.reply, got)
		}
	}
}

func TestSMTPSChecksTheCertificateAndSignsIn(t *testing.T) {
	https := httptest.NewTLSServer(nil) // only for its certificate
	defer https.Close()
	server := mailtest.Start(t, &tls.Config{Certificates: https.TLS.Certificates})
	relay := relayAt("smtps://feedme:s3cr3t%2Fpass@" + server.Address)
	if got := mailThrough(t, relay, ada, alert(Item{})); got.OK || !strings.Contains(got.Problem, "certificate") {
		t.Errorf("with an unknown certificate: %+v", got)
	}

	relay.tlsConfig = https.Client().Transport.(*http.Transport).TLSClientConfig
	if got := mailThrough(t, relay, ada, alert(Item{})); !got.OK {
		t.Errorf("got %+v", got)
	}
	expect(t, server.Commands(), base64.StdEncoding.EncodeToString([]byte("\x00feedme\x00s3cr3t/pass")))
}

func TestARelayOffLoopbackMustOfferTLS(t *testing.T) {
	server := mailtest.Start(t, nil)
	relay := relayAt("smtp://feedme:s3cr3t@mail.example.com")
	relay.dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Address)
	}
	got := mailThrough(t, relay, ada, alert(Item{}))
	if got.OK || !strings.Contains(got.Problem, "STARTTLS") || strings.Contains(server.Commands(), "AUTH") {
		t.Errorf("got %+v after %s", got, server.Commands())
	}
}

func TestABlockedAddressGetsNothing(t *testing.T) {
	server := mailtest.Start(t, nil)
	to := ada
	to.Blocked = domain.Unconfirmed
	if got := mailThrough(t, relayAt("smtp://"+server.Address), to, alert(Item{})); got.OK || server.Commands() != "" {
		t.Errorf("got %+v", got)
	}
}

func TestTheOperatorsSettingsAreChecked(t *testing.T) {
	for _, c := range []struct{ url, from, want string }{
		{"smtp://feedme:s3cr3t/pass@mail.example.com", "feedme@example.com", "%2F"},
		{"mail.example.com:587", "feedme@example.com", "FEEDME_SMTP_URL"},
		{"", "feedme@example.com", "FEEDME_SMTP_URL"},
		{"smtp://mail.example.com", "", "FEEDME_MAIL_FROM"},
	} {
		err := Relay{URL: c.url, From: c.from}.Check()
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "s3cr3t") {
			t.Errorf("%s: got %v", c.url, err)
		}
	}
}
