package web

import (
	"net/http"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/service/auth"
	"feedme/shared/service/history"
	"feedme/shared/wire"
)

// linkView is the page of an alert's signed link.
type linkView struct {
	row
	// Asked is what the link would do. Without it, the page shows the rating as it stands.
	Asked  link.Action
	OneTap bool
	Undone bool

	visitor auth.Visitor
}

func (v *visit) linkedAlert() (linkView, error) {
	token := v.r.PathValue("token")
	action := link.Action(v.r.PathValue("action"))
	if _, rates := link.Thumbs[action]; !rates && action != link.Open && action != link.Unfold && action != "" {
		return linkView{}, auth.ErrBadLink
	}
	visitor, err := v.svc.Auth.Visit(v.ctx, token)
	if err != nil {
		return linkView{}, err
	}
	v.User = visitor.User
	if err := v.identifyVoter(); err != nil {
		return linkView{}, err
	}
	item, err := v.svc.History.Alert(v.ctx, v.User, visitor.Subject)
	view := linkView{row: v.linkedRow(item, link.AlertPath+token+"/"), Asked: action, OneTap: visitor.OneTap, visitor: visitor}
	return view, err
}

// queuedThumb is a rating that was accepted and is not recorded yet, so that a fresh page would not show it.
type queuedThumb domain.Thumb

// linkPage changes nothing, since previews and scanners open links too.
func (v *visit) linkPage() error {
	view, err := v.linkedAlert()
	if err != nil {
		return err
	}
	if queued := resultOf[queuedThumb](v); queued != nil {
		view.Item = withOwnThumb(view.Item, domain.Thumb(*queued))
	}
	view.Tellings, err = v.linkedTellings(view.visitor, view.Item)
	if err != nil {
		return err
	}
	view.Undone = v.r.URL.Query().Has("undone")
	return v.render("link", "Rate this alert", view)
}

// followLink does what a link says. It needs no body.
func (v *visit) followLink() error {
	view, err := v.linkedAlert()
	if err != nil {
		return err
	}
	if view.Asked == link.Open {
		return v.noteOpened(view.ID)
	}
	if view.Asked == link.Unfold {
		return v.unfoldLinked(view)
	}
	thumb := link.Thumbs[view.Asked]
	rated, err := v.svc.Ratings.Rate(v.ctx, v.User, view.ID, wire.NewRating{Rating: thumb})
	if err != nil {
		return err
	}
	if v.wantsPart() {
		view.Item, err = v.afterRating(view.Item, thumb)
		if err != nil {
			return err
		}
		return v.renderPart("link", "thumbs", view.row)
	}
	if !v.fromBrowser() {
		return v.writeText("Recorded.")
	}
	// The result has an address of its own, so that a tab that reloads cannot take back an Undo.
	result := strings.Trim(view.Path, "/")
	if thumb == domain.Withdrawn {
		result += "?undone"
	}
	if rated.Queued {
		return v.doneWith(result, "", queuedThumb(thumb))
	}
	return v.done(result, "")
}

func (v *visit) preflight() error {
	v.w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
	v.w.Header().Set("Access-Control-Allow-Headers", "*")
	v.w.Header().Set("Access-Control-Max-Age", "86400")
	v.w.WriteHeader(http.StatusNoContent)
	return nil
}

func (v *visit) linkedRows(items []history.LinkedItem) (rows []row) {
	for _, item := range items {
		path := strings.TrimSuffix(strings.TrimPrefix(item.Links.Up, v.config.BaseURL), string(link.Up))
		linked := v.linkedRow(item.Item, path)
		linked.Tellings = v.linkedRows(item.Tellings)
		rows = append(rows, linked)
	}
	return rows
}
