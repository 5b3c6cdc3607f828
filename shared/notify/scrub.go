package notify

import (
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

const (
	answerLength = 200
	// shortestSecret is the least that is hidden. Anything shorter may well be a word of the answer.
	shortestSecret = 6
)

// scrub makes an answer one short line without the secrets, which error pages often echo.
func scrub(answer string, secrets []string) string {
	answer = text.Line(answer)
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			answer = strings.ReplaceAll(answer, secret, "[hidden]")
		}
	}
	return text.Shorten(answer, answerLength)
}

// secretsOf returns what must not be shown of a destination.
func secretsOf(to domain.Destination) []string {
	secrets := append(secretsIn(to.URL), strings.TrimPrefix(to.Secret, secretPrefix))
	for _, value := range to.Headers {
		secrets = append(secrets, value)
		secrets = append(secrets, pieces(value)...)
	}
	return secrets
}

// secretsIn returns the parts of an address that may be credentials: all but its scheme and host.
func secretsIn(address string) []string {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil
	}
	password, _ := parsed.User.Password()
	query, _ := url.QueryUnescape(parsed.RawQuery)
	secrets := []string{password, parsed.User.Username(), parsed.Path}
	for _, part := range []string{parsed.Path, parsed.EscapedPath(), parsed.RawQuery, query} {
		secrets = append(secrets, pieces(part)...)
	}
	return secrets
}

// pieces splits a secret at its separators, since an echo may escape those differently.
func pieces(secret string) []string {
	return strings.FieldsFunc(secret, func(r rune) bool { return strings.ContainsRune("/&=:+ ", r) })
}
