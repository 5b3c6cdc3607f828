package outbound

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"syscall"

	"code.dny.dev/ssrf"
)

// Cause says in a few words why a request got no answer. It never quotes err, since net/http puts
// the URL, a redirect's target and bytes of the response into its errors.
func Cause(err error) string {
	if dns, ok := errors.AsType[*net.DNSError](err); ok {
		if dns.IsNotFound {
			return "the host name does not exist; check its spelling"
		}
		return "the host name could not be looked up; check the network and its DNS"
	}
	netErr, isNetErr := errors.AsType[net.Error](err)
	if isNetErr && netErr.Timeout() || errors.Is(err, context.DeadlineExceeded) {
		return "the server did not answer in time"
	}
	switch {
	case errors.Is(err, ssrf.ErrProhibitedIP):
		return privateAddress
	case errors.Is(err, context.Canceled):
		return "the request was called off"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused; check the port, and that the server is running"
	case errors.Is(err, syscall.ENETUNREACH), errors.Is(err, syscall.EHOSTUNREACH):
		return "the host is unreachable; check the network"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return "the server closed the connection before its answer was complete"
	case is[x509.HostnameError](err):
		return "the server's TLS certificate is for another host name"
	case is[x509.UnknownAuthorityError](err):
		return "the server's TLS certificate is not from a trusted authority; " +
			"the operator can trust one with SSL_CERT_FILE"
	case is[*tls.CertificateVerificationError](err):
		return "the server's TLS certificate has expired or is not valid"
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err):
		return "the server does not speak TLS on this port; try http://"
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, gzip.ErrChecksum), is[flate.CorruptInputError](err),
		errors.Is(err, zlib.ErrHeader), errors.Is(err, zlib.ErrChecksum):
		return "the server's compressed answer is damaged"
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return "the connection failed: " + op.Err.Error() // from the system or TLS, which never see the URL
	}
	return "the server's answer is not valid HTTP"
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}
