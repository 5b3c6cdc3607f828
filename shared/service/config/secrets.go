package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/webaddr"
	"feedme/shared/wire"
)

// expansion puts the values of a request's variables in place of each ${NAME} in one entry.
type expansion struct {
	variables map[string]string
	// unset lists those that had no value. An empty one counts, since that is what CI systems make of a missing secret.
	unset []string
}

func (e *expansion) expand(written string) string {
	return wire.Variable.ReplaceAllStringFunc(written, func(reference string) string {
		name := wire.Variable.FindStringSubmatch(reference)[1]
		value := strings.TrimSpace(e.variables[name])
		if value == "" {
			e.unset = append(e.unset, name)
		}
		return value
	})
}

func (e *expansion) expandAll(written map[string]string) map[string]string {
	values := map[string]string{}
	for name, value := range written {
		values[name] = e.expand(value)
	}
	return values
}

// isComplete reports whether every variable had a value. If not, a secret that the server has stays as it is, and
// one that it does not have is a mistake in the given field.
func (p *planner) isComplete(e expansion, field string, serverHasIt bool) (bool, error) {
	switch {
	case len(e.unset) == 0:
		return true, nil
	case serverHasIt:
		p.unset = append(p.unset, e.unset...)
		return false, nil
	default:
		return false, inField(field, "%s is not set in the environment, and the server does not have this secret yet",
			slices.Min(e.unset))
	}
}

// checkNotWrittenOut refuses a secret that stands in the file itself.
func checkNotWrittenOut(written, field, what string) error {
	if written == "" || wire.Variable.MatchString(written) {
		return nil
	}
	return inField(field, "%s is a secret, and does not belong in the file; "+
		"write ${NAME}, and set NAME in the environment", what)
}

func checkHeadersNotWrittenOut(headers map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if err := checkNotWrittenOut(headers[name], "headers."+name, "the header "+name); err != nil {
			return err
		}
	}
	return nil
}

var notInVariable = regexp.MustCompile(`[^A-Z0-9]+`)

// variable makes up a reference such as ${FEEDME_DESTINATION_PHONE}.
func variable(parts ...string) string {
	name := notInVariable.ReplaceAllString(strings.ToUpper("FEEDME_"+strings.Join(parts, "_")), "_")
	return "${" + strings.Trim(name, "_") + "}"
}

// splitAddress cuts an address into parts that join to it again. Path and query may be empty.
func splitAddress(address string) (scheme, host, path, query string) {
	address, query, _ = strings.Cut(address, "?")
	scheme, rest, _ := strings.Cut(address, "://")
	host, _, _ = strings.Cut(rest, "/")
	return scheme, host, rest[len(host):], query
}

// feedVariable stands for a part of a feed's address, or with a suffix for one of its headers. It depends on the
// address alone, so a file means the same on another deployment.
func feedVariable(address, suffix string) string {
	_, host, _, _ := splitAddress(address)
	return variable("feed", host, domain.HashID(4, address), suffix)
}

// privateVariable is feedVariable for a private feed, whose whole address it stands for. Its name has only the
// end of the host, since a key may be the host's first part.
func privateVariable(address, suffix string) string {
	_, host, _, _ := splitAddress(address)
	labels := strings.Split(host, ".")
	site := strings.Join(labels[max(len(labels)-2, 0):], ".")
	return variable("private", site, domain.HashID(6, address), suffix)
}

// exportedAddress is a feed's address with a variable for the rest, from where a secret may begin. The team may
// know a shared feed's key, but a file is often read by more people than that.
func exportedAddress(sub wire.Subscription) string {
	if sub.Private {
		return privateVariable(sub.URL, "")
	}
	scheme, host, path, query := splitAddress(sub.URL)
	origin := scheme + "://" + host
	hidden := feedVariable(sub.URL, "")
	// What reads as a variable is hidden too, or applying the file would expand it.
	literal, _, hasVariable := strings.Cut(path, "${")
	before, hasKey := webaddr.CutAtKey(literal)
	if hasKey || hasVariable {
		return origin + before[:strings.LastIndex(before, "/")+1] + hidden
	}
	if webaddr.QueryMayHoldKey(sub.URL) || strings.Contains(query, "${") {
		return origin + path + "?" + hidden
	}
	return sub.URL
}
