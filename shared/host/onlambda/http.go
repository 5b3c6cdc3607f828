package onlambda

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aws/aws-lambda-go/events"
)

// RequestHandler answers an event of an HTTP API, in payload format 2.0.
type RequestHandler = Handler[events.APIGatewayV2HTTPRequest, events.APIGatewayV2HTTPResponse]

// Requests serves h as net/http would. AWS's own adapter cuts header values at commas, fails a
// handler that writes nothing, and logs the path of a bad request, which here may be a signed link.
func Requests(h http.Handler) RequestHandler {
	return func(ctx context.Context, event events.APIGatewayV2HTTPRequest) (events.APIGatewayV2HTTPResponse, error) {
		ctx, cancel := before(ctx, time.Second)
		defer cancel()
		w := &response{header: http.Header{}}
		if r, err := request(ctx, event); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else {
			h.ServeHTTP(w, r)
		}
		if event.RequestContext.HTTP.Method == http.MethodHead {
			w.body.Reset()
		}
		return w.event(), nil
	}
}

func request(ctx context.Context, event events.APIGatewayV2HTTPRequest) (*http.Request, error) {
	body := []byte(event.Body)
	if event.IsBase64Encoded {
		var err error
		body, err = base64.StdEncoding.DecodeString(event.Body)
		if err != nil {
			return nil, errors.New("the body is not valid base64")
		}
	}
	r, err := http.NewRequestWithContext(ctx, event.RequestContext.HTTP.Method, "", bytes.NewReader(body))
	if err != nil {
		return nil, errors.New("the method is not valid")
	}
	// Despite its name, the gateway has decoded rawPath already. It leaves the query as it was sent.
	r.URL = &url.URL{Path: event.RawPath, RawQuery: event.RawQueryString}
	r.RequestURI = r.URL.RequestURI()
	r.Host = cmp.Or(event.Headers["host"], event.Headers["Host"], event.RequestContext.DomainName)
	r.RemoteAddr = net.JoinHostPort(event.RequestContext.HTTP.SourceIP, "0")
	for name, value := range event.Headers {
		r.Header.Set(name, value)
	}
	if len(event.Cookies) > 0 {
		r.Header.Set("Cookie", strings.Join(event.Cookies, "; "))
	}
	return r, nil
}

// response is an http.ResponseWriter in memory.
type response struct {
	header http.Header
	status int
	body   bytes.Buffer
}

func (w *response) Header() http.Header    { return w.header }
func (w *response) WriteHeader(status int) { w.status = cmp.Or(w.status, status) }

func (w *response) Write(p []byte) (int, error) {
	w.WriteHeader(http.StatusOK)
	return w.body.Write(p)
}

func (w *response) event() events.APIGatewayV2HTTPResponse {
	out := events.APIGatewayV2HTTPResponse{StatusCode: cmp.Or(w.status, http.StatusOK), Headers: map[string]string{}}
	body := w.body.Bytes()
	if len(body) > 0 {
		out.Headers["Content-Type"] = http.DetectContentType(body)
	}
	for name, values := range w.header {
		if name == "Set-Cookie" {
			out.Cookies = values
		} else {
			out.Headers[name] = strings.Join(values, ", ")
		}
	}
	if utf8.Valid(body) {
		out.Body = string(body)
	} else {
		out.IsBase64Encoded = true
		out.Body = base64.StdEncoding.EncodeToString(body)
	}
	return out
}
