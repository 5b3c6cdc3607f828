package web_test

import (
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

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

func TestTheFirstRunAsksHowManyAlertsADay(t *testing.T) {
	u := hosttest.New(t).User("ada")
	u.Destination(domain.Webhook)
	c := signIn(u)
	c.get("/start/destinations").lacks("How many alerts a day")

	chat, _ := u.Destination(domain.Slack)
	next := c.get("/start/destinations").shows("How many alerts a day").press("Continue", "daily_cap", "10")
	equal(t, "the next step", next.url.Path, "/start/rate")
	saved := hosttest.Call[wire.Destination](u.Caller, http.MethodGet, "/v1/destinations/"+chat.ID, nil)
	equal(t, "the cap", saved.DailyCap, 10)
}
