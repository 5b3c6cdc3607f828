package config

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

func (p *planner) destination(entry Destination) {
	name, lines := text.Line(entry.Name), entry.Lines
	if name == "" {
		p.add(lines.of("name"), "the destination needs a name")
		return
	}
	p.routable[strings.ToLower(name)] = true
	var old wire.Destination
	if i := slices.IndexFunc(p.destinations, func(d wire.Destination) bool { return strings.EqualFold(d.Name, name) }); i >= 0 {
		old = p.destinations[i]
	}
	if !p.claim("destination", cmp.Or(old.ID, strings.ToLower(name)), lines) {
		return
	}
	address, unset := expand(entry.URL, p.getenv)
	inferred, _ := notify.Infer(address)
	usual := usualFor(cmp.Or(entry.Kind, old.Kind, inferred, domain.Webhook))
	if usual.Kind != domain.Webhook { // whose requests are signed, so that its address need be no secret
		p.secret(entry.URL, "the url of a "+string(usual.Kind)+" destination", lines.of("url"))
	}
	exists := old.ID != ""
	if !exists {
		old = usual
	}
	change := wire.DestinationChange{
		Name: changed(old.Name, name), ChatID: changed(old.ChatID, entry.ChatID), TrackOpens: changed(old.TrackOpens, entry.TrackOpens),
		Calm:     changed(old.Calm, *cmp.Or(entry.Calm, &usual.Calm)),
		DailyCap: changed(old.DailyCap, *cmp.Or(entry.DailyCap, &usual.DailyCap)),
		OneTap:   changed(old.OneTap, *cmp.Or(entry.OneTap, &usual.OneTap)),
	}
	switch {
	case old.Kind != usual.Kind:
		p.add(lines.of("kind"), "%s is a %s destination, and its kind cannot change; give the new one another name", old.Name, old.Kind)
	case unset != "":
		p.without(unset, exists, lines.of("url"))
	case address == "" && usual.Kind != domain.Desktop && !exists:
		p.add(lines.of(""), "the destination needs a url, such as %s", variable("destination", name))
	case address != "" && wire.URLHash(old.ID, address) != old.URLHash:
		change.URL = &address
		if err := notify.Check(domain.Destination{Kind: usual.Kind, URL: address, ChatID: entry.ChatID}); err != nil {
			p.add(lines.of("url"), "%v", err)
		}
	}
	if exists {
		p.patch("destination", name, lines, "/v1/destinations/"+old.ID, change)
		return
	}
	step := Step{Action: Add, Kind: "destination", Name: name, Line: lines.of("")}
	step.run = request(http.MethodPost, "/v1/destinations", wire.NewDestination{Kind: usual.Kind, DestinationChange: change})
	if usual.Kind == domain.Webhook {
		step.Advice = `"feedme destinations replace-secret NAME" prints a secret to check its signatures with`
	}
	p.Steps = append(p.Steps, step)
}
