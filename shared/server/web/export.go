package web

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"io"

	"feedme/shared/service"
	"feedme/shared/study/eval"
	"feedme/shared/wire"
)

// The archive is one answer, which on Lambda must stay under 6 MB and 30 seconds. The history is the one
// part that can be far larger, and most of it is the feeds' text and not the user's.
const (
	exportedHistory = 5000
	exportPage      = 200
)

// exportData downloads all that a user has given FeedMe, except what is never shown again: tokens,
// feeds' credentials and destinations' addresses.
func (v *visit) exportData() error {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range []struct {
		name  string
		write func(io.Writer) error
	}{
		{"account.json", v.writeAccount},
		{"feeds.opml", func(w io.Writer) error { return v.svc.ExportOPML(v.ctx, v.User, w) }},
		{"ratings.jsonl", v.writeRatings},
		{"history.jsonl", v.writeHistory},
	} {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: part.name, Method: zip.Deflate, Modified: v.Now()})
		if err == nil {
			err = part.write(w)
		}
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return v.download("feedme-data.zip", "application/zip", file.Bytes())
}

func (v *visit) writeAccount(w io.Writer) (err error) {
	account := struct {
		wire.Me
		Rules         []wire.Rule         `json:"rules"`
		Subscriptions []wire.Subscription `json:"subscriptions"`
		Destinations  []wire.Destination  `json:"destinations"`
	}{Me: v.svc.Me(v.User), Rules: v.svc.Rules(v.User)}
	if account.Subscriptions, err = v.svc.Subscriptions(v.ctx, v.User); err != nil {
		return err
	}
	if account.Destinations, err = v.svc.Destinations(v.ctx, v.User); err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(account)
}

func (v *visit) writeRatings(w io.Writer) error {
	var entries []wire.Entry
	for paging := (wire.Paging{Limit: exportPage}); ; {
		page, err := v.svc.Ratings(v.ctx, service.Caller{User: v.User}, "", paging)
		if err != nil {
			return err
		}
		if entries, paging.Cursor = append(entries, page.Items...), page.Next; page.Next == "" {
			return eval.WriteLog(w, entries)
		}
	}
}

func (v *visit) writeHistory(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	paging := wire.Paging{Limit: exportPage}
	for range exportedHistory / exportPage {
		page, err := v.svc.History(v.ctx, v.User, wire.HistoryFilter{}, paging)
		for i := 0; err == nil && i < len(page.Items); i++ {
			err = encoder.Encode(page.Items[i])
		}
		if paging.Cursor = page.Next; err != nil || page.Next == "" {
			return err
		}
	}
	return nil
}
