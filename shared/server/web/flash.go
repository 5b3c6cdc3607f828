package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// flash is what a form leaves for the page that it redirects to. It waits in the table, since on Lambda another
// process may serve that page, and a cookie holds its key. The first page that shows it deletes it.
type flash struct {
	News    string
	Warning string
	Secret  *secret
	Refusal *refusal
	// Typed has the fields of a form that saved nothing, for the page to show again.
	Typed url.Values
	// Result is the JSON of what doneWith was given, and ResultType names its Go type.
	Result     json.RawMessage `json:",omitempty"`
	ResultType string
}

// secret is something to copy, which is shown only once.
type secret struct {
	Title string
	Value string
	Hint  string
}

// refusal is a form that did not go through.
type refusal struct {
	// Action is the path that the form was posted to.
	Action  string
	Status  int
	Problem string
	// LostSecrets is set if the form had a secret, which the user must type again.
	LostSecrets bool
}

// done ends a form. It leads to a page under Root, which shows the news, if there is any, as a success.
func (v *visit) done(path, news string) error {
	if news == "" {
		return v.redirect(v.Root + path)
	}
	return v.redirectWith(v.Root+path, flash{News: news})
}

// doneWithWarning is done for a form that was valid, but did not achieve what the user hoped for.
func (v *visit) doneWithWarning(path, warning string) error {
	return v.redirectWith(v.Root+path, flash{Warning: warning})
}

// doneWithSecret is done for a form that made a secret. The page shows it at its top.
func (v *visit) doneWithSecret(path string, made secret) error {
	return v.redirectWith(v.Root+path, flash{Secret: &made})
}

// doneWith is done for a form with a result that the page shows in its own way, reading it with resultOf.
// The result must survive a round trip through JSON, and may hold secrets.
func (v *visit) doneWith(path, news string, result any) error {
	encoded, err := json.Marshal(result)
	if err != nil {
		return fmt.Errorf("encoding a form's result: %w", err)
	}
	return v.redirectWith(v.Root+path, flash{News: news, Result: encoded, ResultType: fmt.Sprintf("%T", result)})
}

// resultOf returns the T that the form which led to this page gave to doneWith. Otherwise, as after a reload,
// it returns nil.
func resultOf[T any](v *visit) *T {
	var result T
	if v.flash.ResultType != fmt.Sprintf("%T", result) || json.Unmarshal(v.flash.Result, &result) != nil {
		return nil
	}
	return &result
}

func (v *visit) redirect(address string) error {
	http.Redirect(v.w, v.r, address, http.StatusSeeOther)
	return nil
}

func (v *visit) redirectWith(address string, left flash) error {
	content, err := json.Marshal(left)
	if err != nil {
		return fmt.Errorf("encoding a flash: %w", err)
	}
	key, err := v.saveFlash(content)
	if err != nil {
		return err
	}
	v.setCookie(flashCookie, key, flashLife)
	return v.redirect(address)
}

// readFlash fetches the flash that waits for this browser, if there is one. After a form that saved nothing, the
// page's handler and template see its fields as if they had been posted to them.
func (v *visit) readFlash() error {
	key := v.cookie(flashCookie)
	if key == "" || v.r.Method != http.MethodGet || v.wantsPart() {
		return nil
	}
	content, err := v.openFlash(key)
	if err != nil || len(content) == 0 {
		return err
	}
	if err := json.Unmarshal(content, &v.flash); err != nil {
		return fmt.Errorf("decoding a flash: %w", err)
	}
	v.flashKey = key
	if refused := v.flash.Refusal; refused != nil {
		v.status = refused.Status
		v.Problem = refused.Problem
	}
	v.r.PostForm = v.flash.Typed
	return nil
}

// spendFlash deletes the flash that this visit has read.
func (v *visit) spendFlash() error {
	if v.flashKey == "" {
		return nil
	}
	v.setCookie(flashCookie, "", -time.Second)
	return v.deleteFlash(v.flashKey)
}
