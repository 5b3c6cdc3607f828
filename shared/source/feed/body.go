package feed

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/andybalholm/brotli"

	"feedme/shared/domain"
)

var errPacking = domain.ErrInvalid.Errorf("the answer is not compressed as the server says; " +
	"only its publisher can mend that")

// readBody returns a response's body, unpacked, and grows the reservation to hold it.
func readBody(ctx context.Context, response *http.Response, memory *reservation) (string, error) {
	if response.ContentLength > domain.MaxFeedBytes {
		return "", errTooLarge
	}
	encoding := strings.ToLower(strings.TrimSpace(response.Header.Get("Content-Encoding")))
	if encoding == "br" { // its decoder alone may take 16 MiB
		if err := memory.grow(ctx, domain.MaxFeedBytes); err != nil {
			return "", err
		}
	}
	unpacked, err := unpack(response.Body, encoding)
	if err != nil {
		return "", err
	}
	body, err := memory.read(ctx, unpacked)
	if err != nil && strings.HasPrefix(err.Error(), "brotli:") { // the library exports no errors
		return "", errPacking
	}
	return body, err
}

// unpack undoes a Content-Encoding. The transport asks for gzip and unpacks it, but servers send others unasked.
// A name that is no compression, such as "utf-8" or "none", is ignored, as it is by browsers.
func unpack(body io.Reader, encoding string) (io.Reader, error) {
	switch encoding {
	case "br":
		return brotli.NewReader(body), nil
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		// The name means zlib, but RFC 9110 notes that some servers leave out zlib's wrapper.
		buffered := bufio.NewReader(body)
		const zlibMethod = 8
		if first, _ := buffered.Peek(1); len(first) == 1 && first[0]&0x0F == zlibMethod {
			return zlib.NewReader(buffered)
		}
		return flate.NewReader(buffered), nil
	}
	return body, nil
}
