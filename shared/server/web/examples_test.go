package web_test

import (
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
	"feedme/shared/host/hosttest"
	"feedme/shared/wire"
)

func (c client) uploadExamples(file string) page {
	c.t.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("examples", "library")
	c.app.Must(err)
	_, err = part.Write([]byte(file))
	c.app.Must(err)
	c.app.Must(form.Close())
	return c.send(http.MethodPost, "/examples/import", body.String(), "Content-Type", form.FormDataContentType())
}

func TestExamplesCanBeTypedImportedAndRemoved(t *testing.T) {
	c := signIn(hosttest.New(t).User("ada"))
	c.get("/examples").press("Add", "text", " ").shows("ype a sentence")
	c.get("/examples").press("Add", "text", "https://example.org/a").shows("does not open links", "https://example.org/a")
	typed := c.get("/examples").press("Add", "text", "<script>alert(1)</script> in pages")
	typed.shows("Added 1 example.", "<script>alert(1)</script> in pages").reload().lacks("Added")
	typed.press("Remove <script>").shows("Removed").lacks("You have")

	c.uploadExamples("%PDF-1.7").shows("is a PDF")
	c.uploadExamples("TY  - JOUR\nTI  - Sleep\nER  - \nTY  - JOUR\nTI  - Diet\nER  - ").shows("You have 2 examples")
	c.get("/examples?q=diet").shows("Diet").lacks("Sleep").press("Remove all").lacks("You have")
}

func TestMyFilterCountsExamples(t *testing.T) {
	a := hosttest.New(t)
	u := a.User("ada")
	c := signIn(u)
	c.get("/filter").shows("0 of 3 likes", "or give 10 examples")
	add := func(lines string) page {
		c.get("/examples").press("Add", "text", lines)
		a.Advance(time.Minute)
		return c.get("/filter")
	}
	add("harbour cranes\nferry timetables\nlighthouses\ntides").
		shows("4 of 10 examples", "or give 6 more examples", "What it has learned from 4 examples")
	add("sailing\nshipyards\ncanals\nlocks\npilots\ndredging").shows("learned from 10 examples").lacks("until you like").lacks("of 3 likes")

	u.Inbox("News").Push(wire.PushedAlert{Title: "The harbour reopens"})
	u.Rate(u.Latest().ID, domain.Up)
	c.get("/filter").shows("from 1 like, 0 dislikes and 10 examples")
}
