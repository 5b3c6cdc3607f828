package outbound

import (
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

// Nothing is dialled here: both checks are called as plain functions.
func TestWhichAddressesArePublic(t *testing.T) {
	for public, hosts := range map[bool]string{
		true: "8.8.8.8 172.32.0.1 2606:4700::1111",
		false: "127.0.0.1 127.9.9.9 0.0.0.0 10.0.0.1 172.16.0.1 192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255 " +
			":: ::1 fe80::1 fd00::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1::",
	} {
		for host := range strings.FieldsSeq(hosts) {
			address, network := net.JoinHostPort(host, "8080"), "tcp4"
			if strings.Contains(host, ":") {
				network = "tcp6"
			}
			_, typed := CheckURL("http://"+address, false)
			if dialled := control(false)(network, address, nil); (typed == nil) != public || (dialled == nil) != public {
				t.Errorf("%s: typed gave %v, and resolved %v", host, typed, dialled)
			}
			if _, err := CheckURL("http://"+address, true); err != nil {
				t.Errorf("%s was refused although private addresses are allowed: %v", host, err)
			}
		}
	}
}

func TestCheckURLNamesTheFault(t *testing.T) {
	for address, want := range map[string]string{
		"http://LocalHost./hunter2":                             "private",
		"http://app.localhost/hunter2":                          "private",
		"file:///hunter2":                                       "must begin with",
		"https:///hunter2":                                      "no host",
		"https://example.org:70000/hunter2":                     "port",
		"https://ada:hunter2%@example.org":                      "percent-encode",
		"https://example.org/" + strings.Repeat("hunter2", 300): "limit",
	} {
		if _, err := CheckURL(address, false); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.50s: got %v", address, err)
		}
	}
}

func cause(client *http.Client, address string) string {
	response, err := client.Get(address + "/hunter2")
	if err != nil {
		return Cause(err)
	}
	response.Body.Close()
	return response.Status
}

func TestLoopbackIsNotDialledByDefault(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the server was reached") }))
	defer server.Close()
	for _, address := range []string{server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)} {
		if got := cause(NewClient(false), address); got != privateAddress {
			t.Errorf("%s: got %q", address, got)
		}
	}
}

func TestCauses(t *testing.T) {
	plain := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusFound))
	defer plain.Close()
	secure := httptest.NewUnstartedServer(nil)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	for address, want := range map[string]string{
		plain.URL:  "302",
		secure.URL: "not from a trusted authority",
		strings.Replace(plain.URL, "http", "https", 1): "does not speak TLS",
	} {
		if got := cause(NewClient(true), address); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got := Cause(&net.DNSError{Name: "hunter2.example", IsNotFound: true}); !strings.Contains(got, "does not exist") || strings.Contains(got, "hunter2") {
		t.Errorf("got %q", got)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2025, 3, 4, 12, 0, 0, 0, time.UTC)
	for value, want := range map[string]time.Duration{
		"90": 90 * time.Second, "1.5": 1500 * time.Millisecond, "1e30": 24 * time.Hour, "-5": 0, "NaN": 0, "soon": 0, "": 0,
		"Tue, 04 Mar 2025 13:00:00 GMT": time.Hour, "Tue, 04 Mar 2025 11:00:00 GMT": 0,
	} {
		if got := RetryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("%q: got %v, want %v", value, got, want)
		}
	}
}

func TestMasks(t *testing.T) {
	const address = "https://ada:hunter2@example.org:8443/a%2Fb?key=hunter2#hunter2"
	if got := Mask(address) + " " + MaskPath(address) + " " + Mask("ada:hunter2@%"); got != "https://example.org:8443/a%2Fb https://example.org:8443 " {
		t.Errorf("got %q", got)
	}
}
