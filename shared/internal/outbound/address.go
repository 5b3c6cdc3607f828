package outbound

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/webaddr"
)

const privateAddress = "the address is private or local, and FeedMe reaches public addresses only; " +
	"the operator can allow others with --allow-private"

// CheckURL refuses an address that a request could never be sent to. It asks no DNS server: a name
// that leads to a private address is refused when it is dialled. No error repeats the address.
func CheckURL(raw string, allowPrivate bool) (*url.URL, error) {
	if len(raw) > domain.MaxURLBytes {
		return nil, domain.ErrInvalid.Errorf("the address is longer than the limit of %d bytes", domain.MaxURLBytes)
	}
	u, err := url.Parse(raw)
	switch {
	case !strings.Contains(raw, "://"):
		return nil, domain.ErrInvalid.Errorf("the address must begin with https:// or http://")
	case err != nil:
		return nil, domain.ErrInvalid.Errorf("the address is not a valid URL; look for stray spaces, and " +
			"percent-encode any %%, /, ? or # in a password")
	case u.Scheme != "http" && u.Scheme != "https":
		return nil, domain.ErrInvalid.Errorf("the address must begin with https:// or http://")
	case u.Hostname() == "":
		return nil, domain.ErrInvalid.Errorf("the address has no host; write it like https://example.org/path")
	case !validPort(u.Port()):
		return nil, domain.ErrInvalid.Errorf("the address's port must be from 1 to 65535")
	case !allowPrivate && private(u.Hostname()):
		return nil, domain.ErrInvalid.Errorf("%s", privateAddress)
	}
	return u, nil
}

func validPort(port string) bool {
	n, err := strconv.ParseUint(port, 10, 16)
	return port == "" || err == nil && n > 0
}

func private(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return guard.SafeAddr(ip.Unmap()) != nil
	}
	return strings.HasSuffix("."+strings.TrimSuffix(strings.ToLower(host), "."), ".localhost")
}

// Mask returns an address without its user, password, query and fragment, and with its path cut before any key.
// It returns "" for what is no address.
func Mask(raw string) string {
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" {
		return ""
	}
	path, _ := webaddr.CutAtKey(u.EscapedPath())
	return MaskPath(raw) + path
}

// MaskPath returns only the scheme and host of an address whose path may be a secret too.
func MaskPath(raw string) string {
	u, err := url.Parse(raw)
	if err != nil || u.Host == "" {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host}).String()
}
