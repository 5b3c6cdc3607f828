// Package feed fetches feeds, turns their bytes into alerts, and tells which of those are new.
//
// A poll takes three steps, and each has one function to start at:
//
//	Fetcher.Fetch  requests the feed and follows redirects, within limits on hosts and memory
//	Parse          has gofeed read the RSS, Atom or JSON, and maps its items to entries
//	Compare        tells new entries from known ones, by the marks that earlier polls left
//
// gofeed gives up a whole feed over one stray byte, and drops some of what we need. So a pass before it mends
// the document (mend.go), and ParseDate reads the dates, since gofeed takes an unknown zone for UTC.
package feed
