package config

import (
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/wire"
)

var reference = regexp.MustCompile(`\$\{([A-Za-z_]\w*)\}`)

// expand puts the environment's values in place of ${NAME}, and names a variable that is unset, if any is.
// An empty one counts as unset, because that is what CI systems make of a missing secret.
func expand(written string, getenv func(string) string) (value, unset string) {
	value = reference.ReplaceAllStringFunc(written, func(match string) string {
		name := match[2 : len(match)-1]
		found := strings.TrimSpace(getenv(name))
		if found == "" {
			unset = name
		}
		return found
	})
	return value, unset
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)

func variable(parts ...string) string {
	return "${" + strings.Trim(notInVariable.ReplaceAllString(strings.ToUpper("FEEDME_"+strings.Join(parts, "_")), "_"), "_") + "}"
}

func splitAddress(address string) (origin, path, query string) {
	address, query, _ = strings.Cut(address, "?")
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host, rest[len(host):], query
}

// feedVariable depends on the address alone, so a file means the same on another deployment.
func feedVariable(address, suffix string) string {
	origin, _, _ := splitAddress(address)
	_, host, _ := strings.Cut(origin, "://")
	return variable("feed", host, domain.HashID(4, address), suffix)
}

// plainParameters only choose what a feed has. Any other parameter may be a token.
var plainParameters = strings.Fields(`alt author cat category ceid channel_id comments count feed format gl hl lang language limit
	max_results order page playlist_id points post_type q query restrict_sr search search_query sort sortby sortorder t tag tagnames tags term type`)

// tokenLike is a long run of letters and digits, or a UUID. Words in a path have hyphens or no digits.
var tokenLike = regexp.MustCompile(`[A-Za-z0-9_]{16,}|[0-9a-fA-F-]{36}|\$\{`)

// publicAddress is a feed's address with a variable for the rest, from where a secret may begin.
func publicAddress(sub wire.Subscription) string {
	origin, path, query := splitAddress(sub.URL)
	hidden := feedVariable(sub.URL, "")
	if sub.Private && !sub.Credentials && path != "" { // then the address is all that keeps it private
		return origin + "/" + hidden
	}
	for _, at := range tokenLike.FindAllStringIndex(path, -1) {
		if run := path[at[0]:at[1]]; strings.ContainsAny(run, "0123456789$") || run[1:] != strings.ToLower(run[1:]) {
			return origin + path[:strings.LastIndex(path[:at[0]], "/")+1] + hidden
		}
	}
	for parameter := range strings.SplitSeq(query, "&") {
		name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
		if name != "" && !slices.Contains(plainParameters, name) || strings.Contains(parameter, "${") {
			return origin + path + "?" + hidden
		}
	}
	return sub.URL
}
