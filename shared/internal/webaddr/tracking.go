package webaddr

import (
	"slices"
	"strings"
)

// These three lists are frozen. The stored mark of a feed's entry is a hash of its link without these parameters, so
// any change would make known entries count as new. Add to laterNames instead.
var (
	campaignPrefixes = strings.Fields("utm_ mc_ mtm_ pk_ wt_ wt. at_ ns_ _hs hsa_ itm_ oly_ vero_")
	campaignNames    = strings.Fields(`fbclid gclid dclid gbraid wbraid msclkid yclid twclid igshid
		mkt_tok _ga _gl xtor cmp cmpid ncid ocid icid ito smid ref_src referrer`)
	sessionNames = strings.Fields("phpsessid jsessionid sessionid")
)

var (
	// laterNames never choose a page either, but stored marks include them.
	laterNames = strings.Fields("smtyp guccounter")
	// referrerNames sometimes choose a page, so they only count when their value is one of the arrivals.
	referrerNames = strings.Fields("ref source src from via partner emc rss af")
	arrivals      = strings.Fields("rss atom feed feedly newsletter email twitter hn hackernews reddit")
)

// namesCampaign reports whether a name in lower case is that of an analytics service's parameter.
func namesCampaign(name string) bool {
	return slices.Contains(campaignNames, name) ||
		slices.ContainsFunc(campaignPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// MarksIgnore reports whether the marks of entries leave out a parameter, given as name=value. Its answers must
// never change. For all that is not stored, use [Tracks].
func MarksIgnore(parameter string) bool {
	name, _, _ := strings.Cut(strings.ToLower(parameter), "=")
	return parameter == "" || namesCampaign(name) || slices.Contains(sessionNames, name)
}

// Tracks reports whether a parameter, given as name=value, says how a reader came to a page and not which page it is.
func Tracks(parameter string) bool {
	name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
	value, _, _ = strings.Cut(value, "-") // Medium writes source=rss----1a2b
	namesArrival := slices.Contains(referrerNames, name) && (slices.Contains(arrivals, value) || name == "rss")
	return MarksIgnore(parameter) || slices.Contains(laterNames, name) || namesArrival
}
