package web

import (
	"net/http"
	"strings"

	"feedme/shared/notify"
)

// atomFeed answers a feed reader. It sends no Last-Modified, because an alert can enter the feed long after
// its own time, and a reader that went by the date would miss it.
func (v *visit) atomFeed() error {
	opened, err := v.svc.Destinations.OpenFeed(v.ctx, v.r.PathValue("token"))
	if err != nil {
		return err
	}
	tag := `"` + opened.Version + `"`
	status := http.StatusNotModified
	var body []byte
	if !strings.Contains(v.r.Header.Get("If-None-Match"), tag) {
		feed, err := v.svc.Destinations.ReadFeed(v.ctx, opened)
		if err != nil {
			return err
		}
		status = http.StatusOK
		if body, err = v.feedBody(feed); err != nil {
			return err
		}
	}

	header := v.w.Header()
	header.Set("ETag", "W/"+tag) // weak, since the body may be compressed
	header.Set("Cache-Control", "private, no-cache")
	header.Set("Vary", "Accept-Encoding")
	header.Set("Content-Type", "application/atom+xml; charset=utf-8")
	if body != nil && takesGzip(v.r) {
		header.Set("Content-Encoding", "gzip")
	}
	v.w.WriteHeader(status)
	_, _ = v.w.Write(body) // fails only if the reader has left
	return nil
}

// feedBody returns the bytes to send. Where the deployment limits an answer's size, the oldest entries give way.
func (v *visit) feedBody(feed notify.Feed) ([]byte, error) {
	limit := v.config.MaxAnswerBytes
	for {
		body, err := feed.Atom()
		if err != nil {
			return nil, err
		}
		if takesGzip(v.r) {
			body = compress(body)
		}
		if limit == 0 || len(body) <= limit || len(feed.Messages) == 0 {
			return body, nil
		}
		// Entries differ in size, so this aims a little low in order to need few rounds.
		share := 0.98 * float64(limit) / float64(len(body))
		feed.Messages = feed.Messages[:int(share*float64(len(feed.Messages)))]
	}
}
