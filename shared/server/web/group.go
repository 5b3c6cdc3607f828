package web

import (
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/notify/link"
	"feedme/shared/service/auth"
	"feedme/shared/service/history"
)

// groupView is a page of a roll-up, a digest or a check-in.
type groupView struct {
	Page       history.BundlePage
	Kept, Held []row
	// NonePath is where the check-in is answered with "none of these". OneTap lets the page do that by itself.
	NonePath string
	OneTap   bool
}

// Unrated reports whether the check-in has an alert without the visitor's thumb.
func (g groupView) Unrated() bool {
	return slices.ContainsFunc(g.Held, func(r row) bool { return r.OwnThumb() == domain.Withdrawn })
}

// AnyLiked reports whether the visitor has liked one of the check-in's alerts.
func (g groupView) AnyLiked() bool { return slices.ContainsFunc(g.Held, row.Liked) }

func (v *visit) groupPath() string { return link.GroupPath + v.r.PathValue("token") }

// groupVisitor checks the link of a list, and finds out who votes there.
func (v *visit) groupVisitor() (auth.Visitor, error) {
	visitor, err := v.svc.Auth.Visit(v.ctx, v.r.PathValue("token"))
	if err != nil {
		return auth.Visitor{}, err
	}
	v.User = visitor.User
	err = v.identifyVoter()
	visitor.User = v.User
	return visitor, err
}

func (v *visit) groupView(visitor auth.Visitor, cursor string) (groupView, error) {
	page, err := v.svc.History.Bundle(v.ctx, visitor, cursor)
	return groupView{
		Page:     page,
		Kept:     v.linkedRows(page.Kept),
		Held:     v.linkedRows(page.Held),
		NonePath: link.NoneURL(v.groupPath()),
	}, err
}

// groupPage shows all of a roll-up, a digest or a check-in.
func (v *visit) groupPage() error {
	visitor, err := v.groupVisitor()
	if err != nil {
		return err
	}
	cursor, err := v.cursor()
	if err != nil {
		return err
	}
	group, err := v.groupView(visitor, cursor)
	if err != nil {
		return err
	}
	return v.render("group", "Your alerts", group)
}

// nonePage shows a check-in without the digest around it. It changes nothing, since scanners open links too.
func (v *visit) nonePage() error {
	visitor, err := v.groupVisitor()
	if err != nil {
		return err
	}
	group, err := v.groupView(visitor, "")
	if err != nil {
		return err
	}
	group.Kept = nil
	group.Page.Next = ""
	group.OneTap = visitor.OneTap
	return v.render("group", "Check-in", group)
}

// noneOfThese answers a check-in. It needs no body.
func (v *visit) noneOfThese() error {
	visitor, err := v.groupVisitor()
	if err != nil {
		return err
	}
	if err := v.svc.Ratings.NoneOfThese(v.ctx, v.User, visitor.Link); err != nil {
		return err
	}
	if !v.fromBrowser() {
		return v.writeText("Recorded.")
	}
	const thanks = "Thank you. The check-in’s alerts that had no thumb now have a thumbs-down."
	return v.done(strings.TrimPrefix(v.groupPath(), "/"), thanks)
}
