package web

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/wire"
)

type sourcesView struct {
	// Followed has those in trouble first.
	Followed []wire.Subscription
	// Others are the team's sources that the user does not follow, and SharedFeeds counts the feeds among them.
	Others      []wire.Source
	SharedFeeds int
}

func (v *visit) sources() (sourcesView, error) {
	followed, err := v.svc.Feeds.Subscriptions(v.ctx, v.User)
	if err != nil {
		return sourcesView{}, err
	}
	rank := map[string]int{wire.StateGone: -1, wire.StateFailing: -1}
	slices.SortStableFunc(followed, func(a, b wire.Subscription) int {
		return rank[a.Health.State] - rank[b.Health.State]
	})
	view := sourcesView{Followed: followed}
	all, err := v.svc.Feeds.Sources(v.ctx, v.User)
	view.Others = slices.DeleteFunc(all, func(s wire.Source) bool { return s.Subscribed || s.Private })
	for _, source := range view.Others {
		if source.Kind == domain.Feed {
			view.SharedFeeds++
		}
	}
	return view, err
}

func (v *visit) sourcesPage() error {
	view, err := v.sources()
	if err != nil {
		return err
	}
	return v.render("sources", "Sources", view)
}

// follow subscribes to a feed by its address, or to one of the team's sources.
func (v *visit) follow() error {
	request := wire.NewSubscription{URL: v.field("url"), Source: v.field("source"), Private: v.checked("private")}
	if request.URL == "" && request.Source == "" {
		return domain.ErrInvalid.Errorf("give the address of a feed, or of a site that has one")
	}
	request.AddTopics = v.list("topics") // the form does not show those of a feed that is followed already
	credentials, err := v.credentials()
	if err != nil {
		return err
	}
	if !credentials.IsEmpty() {
		request.Credentials = &credentials
	}
	before, err := v.svc.Feeds.Subscriptions(v.ctx, v.User)
	if err != nil {
		return err
	}
	sub, err := v.svc.Feeds.Subscribe(v.ctx, v.User, request)
	if err != nil {
		return err
	}
	news := "You follow “" + sub.Title + "”."
	switch {
	case slices.ContainsFunc(before, func(old wire.Subscription) bool { return old.ID == sub.ID }):
		news = "You follow “" + sub.Title + "” already."
	case sub.Private && !sub.Credentials && !request.Private:
		news += " It is private, since its address may hold a key. You can share it from its page."
	}
	return v.done(v.Guide()+"sources", news)
}

func (v *visit) credentials() (wire.Credentials, error) {
	credentials := wire.Credentials{
		Username: v.field("username"),
		Password: v.r.FormValue("password"),
		Headers:  map[string]string{},
	}
	for _, line := range v.lines("headers") {
		name, value, ok := strings.Cut(line, ":")
		if ok {
			credentials.Headers[name] = value
		} else if strings.TrimSpace(line) != "" {
			return credentials, domain.ErrInvalid.Errorf("write each header on a line of its own, as Name: value")
		}
	}
	return credentials, nil
}

func (v *visit) importOPML() error {
	file, _, err := v.r.FormFile("opml")
	if err != nil {
		return domain.ErrInvalid.Errorf("choose an OPML file; most feed readers can export one")
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	return v.imported(v.svc.Feeds.ImportOPML(v.ctx, v.User, content))
}

func (v *visit) followShared() error { return v.imported(v.svc.Feeds.JoinShared(v.ctx, v.User)) }

func (v *visit) imported(result wire.Imported, err error) error {
	switch {
	case err != nil:
		return err
	case len(result.Skipped) > 0:
		return v.doneWith(v.Guide()+"sources/imported", "", result)
	case result.Added == 0:
		return v.doneWithWarning(v.Guide()+"sources", "There was no feed to add.")
	}
	return v.done(v.Guide()+"sources", "Added "+text.Plural(result.Added, "feed")+
		". What they hold now goes to your history as backlog, and interrupts nobody.")
}

// importedPage lists the feeds that an import has just left out.
func (v *visit) importedPage() error {
	result := resultOf[wire.Imported](v)
	if result == nil {
		return v.done(v.Guide()+"sources", "")
	}
	return v.render("imported", "Imported feeds", result)
}

func (v *visit) exportOPML() error {
	var file bytes.Buffer
	if err := v.svc.Feeds.ExportOPML(v.ctx, v.User, &file); err != nil {
		return err
	}
	return v.download("feedme.opml", "text/x-opml; charset=utf-8", file.Bytes())
}
