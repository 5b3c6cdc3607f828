package notify

import (
	"net/url"
	"strings"

	"feedme/shared/domain"
)

// Infer returns the kind of a well-known address.
func Infer(address string) (domain.DestinationKind, bool) {
	address = CleanAddress(address)
	if strings.Contains(address, "@") && !strings.Contains(address, "/") {
		return domain.Email, true // even a mistyped one, so that Check says what is wrong with it
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return "", false
	}
	for _, kind := range kinds {
		if kind.owns != nil && kind.owns(parsed) {
			return kind.Name, true
		}
	}
	return "", false
}

// CleanAddress returns an address as it is stored: without spaces around it, and with mailto: before an
// e-mail address.
func CleanAddress(typed string) string {
	typed = strings.TrimSpace(typed)
	if mailbox, ok := parseMailbox(typed); ok {
		return mailto + mailbox
	}
	return typed
}

// Check returns domain.ErrInvalid if messages could not be sent to a destination. It accepts any host,
// sends nothing, and never quotes the address or a header's value.
func Check(to domain.Destination) error {
	kind := KindOf(to.Kind)
	if kind.Name == "" {
		return domain.ErrInvalid.Errorf("unknown kind %q: choose one of %s", to.Kind, strings.Join(KindNames(), ", "))
	}
	if err := kind.checkSettings(to); err != nil {
		return err
	}
	if kind.Collected {
		return nil
	}
	address, err := kind.parseAddress(to.URL)
	if err != nil || kind.check == nil {
		return err
	}
	return kind.check(to, address)
}

// checkSettings refuses a setting that would have no effect on this kind.
func (k Kind) checkSettings(to domain.Destination) error {
	switch {
	case k.Collected && to.URL != "":
		return domain.ErrInvalid.Errorf("a %s destination has no url. %s", k.Name, k.Help)
	case k.Name != domain.Custom && (to.Body != "" || len(to.Headers) > 0):
		return domain.ErrInvalid.Errorf("only a destination of kind custom has a body or headers")
	case k.Name != domain.Slack && to.SigningSecret != "":
		return domain.ErrInvalid.Errorf("only a destination of kind slack has a signing secret")
	}
	return k.checkMention(to.Mention)
}

func (k Kind) parseAddress(address string) (*url.URL, error) {
	switch {
	case address == "":
		return nil, domain.ErrInvalid.Errorf("the destination needs an address. %s", k.Help)
	case len(address) > domain.MaxURLBytes:
		return nil, domain.ErrInvalid.Errorf("the address has %d bytes and the limit is %d",
			len(address), domain.MaxURLBytes)
	case k.Name == domain.Email:
		return parseMailto(address)
	case strings.HasPrefix(address, mailto):
		return nil, domain.ErrInvalid.Errorf("that is an e-mail address, which needs a destination of kind email")
	case !strings.Contains(address, "://"):
		return nil, domain.ErrInvalid.Errorf("the address has no scheme: begin it with https:// or http://")
	}
	parsed, ok := parseWeb(address)
	if !ok || strings.Contains(address, " ") {
		return nil, domain.ErrInvalid.Errorf("give the whole address without spaces, with https:// or http://")
	}
	return parsed, nil
}

// parseWeb parses an http or https address that has a host.
func parseWeb(address string) (*url.URL, bool) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, false
	}
	isWeb := parsed.Scheme == "http" || parsed.Scheme == "https"
	return parsed, isWeb && parsed.Hostname() != ""
}

// under reports whether an address's host is one of the domains or a subdomain of one.
func under(address *url.URL, domains ...string) bool {
	host := "." + strings.ToLower(address.Hostname())
	for _, name := range domains {
		if strings.HasSuffix(host, "."+name) {
			return true
		}
	}
	return false
}
