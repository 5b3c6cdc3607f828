package web

import (
	"errors"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
	"feedme/shared/wire/phrase"
)

var readerModes = []choice{
	{string(domain.Auto), "Filter", "Mark read what my rules hold, and what I am unlikely to want."},
	{string(domain.Shadow), "Shadow", "Change nothing in my reader, and note here what would have been held."},
	{string(domain.Unfiltered), "Rules only", "Mark read only what my rules hold."},
}

type readerView struct {
	// Reader is nil if none is connected.
	Reader *wire.Reader
	Modes  []choice
}

// Reader returns the user's connection to their feed reader, or nil.
func (v *visit) Reader() (*wire.Reader, error) {
	reader, err := v.svc.Reader.Get(v.ctx, v.User)
	if errors.Is(err, domain.ErrNotFound) {
		return nil, nil
	}
	return &reader, err
}

// HasReader reports whether the user has connected a feed reader.
func (s sourcesView) HasReader() bool { return wire.HasReader(s.Followed) }

func (v *visit) readerPage() error {
	reader, err := v.Reader()
	if err != nil {
		return err
	}
	return v.render("reader", "Your feed reader", readerView{Reader: reader, Modes: readerModes})
}

func (v *visit) connectReader() error {
	request := wire.NewReader{
		URL:      v.field("reader_url"),
		Username: v.field("reader_username"),
		Password: v.r.FormValue("reader_password"),
	}
	if v.checked("shadow") {
		request.Mode = new(domain.Shadow)
	}
	reader, err := v.svc.Reader.Connect(v.ctx, v.User, request)
	if err != nil {
		return err
	}
	return v.done("reader", phrase.ReaderConnected(reader))
}

func (v *visit) saveReader() error {
	change := wire.ReaderChange{
		Mode:         ifChanged(v, "mode", domain.Mode(v.field("mode"))),
		MarkTellings: ifChanged(v, "mark_tellings", v.checked("mark_tellings")),
	}
	if _, err := v.svc.Reader.Change(v.ctx, v.User, change); err != nil {
		return err
	}
	return v.done("reader", "Saved.")
}

func (v *visit) refreshReader() error {
	found, err := v.svc.Reader.Refresh(v.ctx, v.User)
	if err != nil {
		return err
	}
	if found.New == 0 {
		return v.done("reader", "Your reader has nothing new.")
	}
	return v.done("reader", "Found "+text.Plural(found.New, "new alert")+".")
}

func (v *visit) disconnectReader() error {
	result, err := v.svc.Reader.Disconnect(v.ctx, v.User, wire.Disconnection{MarkUnread: v.checked("mark_unread")})
	switch {
	case err != nil:
		return err
	case result.Error != "":
		return v.doneWithWarning("reader", result.Summary())
	default:
		return v.done("reader", result.Summary())
	}
}
