package duplicate

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"feedme/shared/domain"
)

// This file is for finding an alert by a link that a person pastes. That link has often passed through a
// browser or a chat, so it is compared more loosely than the links of two alerts are.

// What a sentence, a chat or Markdown may put around a link.
const (
	beforeLink = "<([{\"'`*“‘„«‹「（"
	afterLink  = ">)]}\"'`*”’“»›」）.,;:!?…。、，！？"
	// maxAfterLink is the most of those signs that are tried as a part of the link.
	maxAfterLink = 5
)

// Pasted is Link for what a person has pasted, which may have punctuation around it or lack its scheme. It
// returns "" for words, such as "node.js" and "TCP/IP", and for a bare host.
func Pasted(text string) string {
	return typedLink(strings.TrimRight(withoutOpening(text), afterLink))
}

// PastedWithSigns returns the other Links that a pasted text may stand for, longest first. A full stop or a bracket
// at its end is usually the sentence's, but may be the link's own, as in /wiki/Apple_Inc.
func PastedWithSigns(text string) []string {
	text = withoutOpening(text)
	bare := strings.TrimRight(text, afterLink)
	signs := []rune(text[len(bare):])
	var links []string
	for n := min(len(signs), maxAfterLink); n > 0; n-- {
		if link := typedLink(bare + string(signs[:n])); link != "" {
			links = append(links, link)
		}
	}
	return links
}

func withoutOpening(text string) string { return strings.TrimLeft(strings.TrimSpace(text), beforeLink) }

func typedLink(text string) string {
	text = strings.TrimSpace(text)
	if link := Link(text); link != "" {
		return link
	}
	address, err := url.Parse("https://" + text)
	if err != nil || strings.Contains(text, " ") || address.Path == "" && address.RawQuery == "" {
		return ""
	}
	host := strings.ToLower(address.Hostname())
	ending := host[strings.LastIndex(host, ".")+1:]
	_, registered := publicsuffix.PublicSuffix("example." + ending)
	_, notIP := netip.ParseAddr(host)
	if registered && ending != host || notIP == nil {
		return Link(address.String())
	}
	return ""
}

// LinksOf returns the Link of an alert and that of its comments, where it has them.
func LinksOf(alert domain.Alert) []string {
	var links []string
	for _, address := range append([]string{alert.URL}, alert.Attributes["comments"].Strings()...) {
		if link := Link(address); link != "" {
			links = append(links, link)
		}
	}
	return slices.Compact(links)
}

// Page cuts a Link down to its host and path and, if it has one, the parameter that says which page it is. The
// index of links is keyed by it, so a change here needs a migration.
func Page(link string) string { return partsOf(link).page }

// Likeness says how close a pasted link is to an alert's.
type Likeness int

// The likenesses, from the weakest.
const (
	Unrelated Likeness = iota
	// Near links have the same Page, and disagree after that.
	Near
	// Variant links differ only in that one has parameters or a fragment which the other lacks.
	Variant
	Identical
)

// Compare returns the likeness of a pasted Link to the closest of an alert's.
func Compare(pasted string, links []string) Likeness {
	closest := Unrelated
	a := partsOf(pasted)
	for _, link := range links {
		b := partsOf(link)
		queriesAgree := hasAll(a.parameters, b.parameters) || hasAll(b.parameters, a.parameters)
		fragmentsAgree := a.fragment == b.fragment || a.fragment == "" || b.fragment == ""
		switch {
		case link == pasted:
			return Identical
		case a.page == b.page && queriesAgree && fragmentsAgree:
			closest = Variant
		case a.page == b.page:
			closest = max(closest, Near)
		}
	}
	return closest
}

type linkParts struct {
	page       string
	parameters []string
	fragment   string
}

func partsOf(link string) linkParts {
	rest, fragment, _ := strings.Cut(link, "#")
	page, query, _ := strings.Cut(rest, "?")
	parameters := strings.FieldsFunc(query, func(r rune) bool { return r == '&' })
	if i := slices.IndexFunc(parameters, func(parameter string) bool { return namesPage(page, parameter) }); i >= 0 {
		page += "?" + parameters[i]
	}
	return linkParts{page: page, parameters: parameters, fragment: fragment}
}

// namesPage reports whether a parameter tells apart the pages of a site that has them all at one path: a forum's
// or a shop's id, a YouTube video, or a WordPress post.
func namesPage(hostAndPath, parameter string) bool {
	name, _, _ := strings.Cut(parameter, "=")
	switch name {
	case "id":
		return true
	case "v":
		return hostAndPath == "https://youtube.com/watch"
	case "p":
		return !strings.Contains(strings.TrimPrefix(hostAndPath, "https://"), "/")
	}
	return false
}

func hasAll(all, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(member string) bool { return !slices.Contains(all, member) })
}
