package web

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"feedme/shared/domain"
	"feedme/shared/service/auth"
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
	parts := []struct {
		name  string
		write func(io.Writer) error
	}{
		{"account.json", v.writeAccount},
		{"feeds.opml", func(w io.Writer) error { return v.svc.Feeds.ExportOPML(v.ctx, v.User, w) }},
		{"ratings.jsonl", v.writeRatings},
		{"history.jsonl", v.writeHistory},
	}
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for _, part := range parts {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: part.name, Method: zip.Deflate, Modified: v.Now()})
		if err != nil {
			return fmt.Errorf("starting %s of an export: %w", part.name, err)
		}
		if err := part.write(w); err != nil {
			return fmt.Errorf("writing %s of an export: %w", part.name, err)
		}
	}
	if err := archive.Close(); err != nil {
		return fmt.Errorf("ending an export: %w", err)
	}
	return v.download("feedme-data.zip", "application/zip", file.Bytes())
}

// account is the content of account.json.
type account struct {
	wire.Me
	Rules         []wire.Rule         `json:"rules"`
	Lists         []wire.List         `json:"lists"`
	Examples      []domain.Example    `json:"examples"`
	Subscriptions []wire.Subscription `json:"subscriptions"`
	Destinations  []wire.Destination  `json:"destinations"`
	Reader        *wire.Reader        `json:"reader,omitempty"`
}

func (v *visit) writeAccount(w io.Writer) (err error) {
	content := account{Me: v.svc.Settings.Me(v.User), Rules: v.svc.Rules.All(v.User), Lists: v.svc.Rules.Lists(v.User)}
	for i, list := range content.Lists {
		content.Lists[i], err = v.svc.Rules.List(v.ctx, v.User, list.Name)
		if err != nil {
			return err
		}
	}
	all := wire.ExampleQuery{Paging: wire.Paging{Limit: domain.MaxExamples}}
	examples, err := v.svc.Learning.Examples(v.ctx, v.User, all)
	if err != nil {
		return err
	}
	content.Examples = examples.Items
	content.Subscriptions, err = v.svc.Feeds.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	content.Reader, err = v.Reader()
	if err != nil {
		return err
	}
	content.Destinations, err = v.svc.Destinations.List(v.ctx, v.User)
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(content)
}

func (v *visit) writeRatings(w io.Writer) error {
	var entries []wire.Entry
	paging := wire.Paging{Limit: exportPage}
	for {
		page, err := v.svc.Ratings.Log(v.ctx, auth.Caller{User: v.User}, "", paging)
		if err != nil {
			return err
		}
		entries = append(entries, page.Items...)
		if page.Next == "" {
			return eval.WriteLog(w, entries)
		}
		paging.Cursor = page.Next
	}
}

func (v *visit) writeHistory(w io.Writer) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	paging := wire.Paging{Limit: exportPage}
	for range exportedHistory / exportPage {
		page, err := v.svc.History.Search(v.ctx, v.User, wire.HistoryFilter{}, paging)
		if err != nil {
			return err
		}
		for _, item := range page.Items {
			if err := encoder.Encode(item); err != nil {
				return err
			}
		}
		if page.Next == "" {
			break
		}
		paging.Cursor = page.Next
	}
	return nil
}
