package config

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
	"feedme/shared/service/destinations"
	"feedme/shared/wire"
)

func (p *planner) planDestination(entry wire.NewDestination) error {
	name := text.Line(valueOf(entry.Name))
	if name == "" {
		return errors.New("the destination needs a name")
	}
	old, exists := destinationNamed(p.have.user, name)
	if err := p.claim("destination", cmp.Or(old.ID, strings.ToLower(name))); err != nil {
		return err
	}
	// Routes may name it whatever its mistakes, which are then not reported twice.
	if _, routable := destinationNamed(p.future, name); !routable {
		p.future.Destinations = append(p.future.Destinations, domain.Destination{ID: cmp.Or(old.ID, name), Name: name})
	}
	if exists && entry.Kind != "" && entry.Kind != old.Kind {
		return inField("kind", "%s is a %s destination, and its kind cannot change; give the new one another name",
			old.Name, old.Kind)
	}

	entry.Kind = cmp.Or(entry.Kind, old.Kind)
	request, err := p.withDestinationSecrets(entry, old)
	if err != nil {
		return err
	}
	wanted := destinations.New(request.Kind)
	wanted.URL = old.URL
	wanted.Headers = old.Headers
	wanted.SigningSecret = old.SigningSecret
	if err := p.service.Destinations.Apply(&wanted, request.DestinationChange); err != nil {
		return err
	}
	if exists {
		p.changeDestination(old, wanted, request)
	} else {
		p.addDestination(name, request)
	}
	return nil
}

func destinationNamed(user domain.User, name string) (domain.Destination, bool) {
	for _, d := range user.Destinations {
		if strings.EqualFold(d.Name, name) {
			return d, true
		}
	}
	return domain.Destination{}, false
}

// plainAddresses are the kinds whose address need be no secret, and so may be written out.
var plainAddresses = []domain.DestinationKind{domain.Webhook, domain.Custom, domain.Email}

// withDestinationSecrets returns an entry with its kind and the values of its variables. It leaves out the secrets
// that are to stay as they are.
func (p *planner) withDestinationSecrets(
	entry wire.NewDestination, old domain.Destination,
) (wire.NewDestination, error) {
	request := entry
	request.URL = nil
	request.Headers = nil

	address := expansion{variables: p.variables}
	value := address.expand(valueOf(entry.URL))
	complete, err := p.isComplete(address, "url", old.ID != "")
	if err != nil {
		return request, err
	}
	if complete && value != "" {
		request.URL = &value
	}
	request.Kind = destinations.KindOf(request)
	if !slices.Contains(plainAddresses, request.Kind) {
		what := "the url of a " + string(request.Kind) + " destination"
		if err := checkNotWrittenOut(valueOf(entry.URL), "url", what); err != nil {
			return request, err
		}
	}

	request.SigningSecret, err = p.signingSecret(entry.SigningSecret, old)
	if err != nil {
		return request, err
	}

	if entry.Headers == nil {
		return request, nil
	}
	if err := checkHeadersNotWrittenOut(*entry.Headers); err != nil {
		return request, err
	}
	headers := expansion{variables: p.variables}
	values := headers.expandAll(*entry.Headers)
	complete, err = p.isComplete(headers, "headers", len(old.Headers) > 0)
	if complete {
		request.Headers = &values
	}
	return request, err
}

// signingSecret returns the value of a Slack app's secret as it is written, or nil if the stored one is to stay.
func (p *planner) signingSecret(written *string, old domain.Destination) (*string, error) {
	if written == nil {
		return nil, nil
	}
	if err := checkNotWrittenOut(*written, "signing_secret", "the signing secret"); err != nil {
		return nil, err
	}
	secret := expansion{variables: p.variables}
	value := secret.expand(*written)
	if complete, err := p.isComplete(secret, "signing_secret", old.SigningSecret != ""); !complete {
		return nil, err
	}
	return &value, nil
}

// adviceFor says how to get what a new destination shows only once, since a step holds no secret.
var adviceFor = map[domain.DestinationKind]string{
	domain.Webhook:  `"feedme destinations replace-secret NAME" prints a secret to check its signatures with`,
	domain.AtomFeed: `"feedme destinations replace-secret NAME" prints an address for your reader`,
	domain.Email:    `alerts wait until the address is confirmed; "feedme destinations confirm NAME" mails the link again`,
}

func (p *planner) addDestination(name string, request wire.NewDestination) {
	described := wire.Step{Action: wire.StepAdd, Kind: "destination", Name: name, Advice: adviceFor[request.Kind]}
	p.add(described, func(ctx context.Context, user domain.User) error {
		_, err := p.service.Destinations.Create(ctx, user, request)
		return err
	})
}

func (p *planner) changeDestination(old, wanted domain.Destination, request wire.NewDestination) {
	change := destinationDifference(old, wanted)
	described := wire.Step{Action: wire.StepChange, Kind: "destination", Name: wanted.Name, Fields: fieldsOf(change)}
	if change.URL != nil {
		change.Headers = request.Headers // the stored ones do not follow an address to another host
	}
	p.add(described, func(ctx context.Context, user domain.User) error {
		_, err := p.service.Destinations.Change(ctx, user, old.ID, change)
		return err
	})
}

func destinationDifference(from, to domain.Destination) wire.DestinationChange {
	change := difference(destinationSettings(from), destinationSettings(to))
	if !to.Calm {
		// These would have no effect, and are refused for that.
		change.DailyCap = nil
		change.DigestOnly = nil
	}
	return change
}

// byName turns a route's ids into names, which a destination has before it is made.
func byName(user domain.User, ids *[]string) *[]string {
	if ids == nil {
		return nil
	}
	names := []string{}
	for _, id := range *ids {
		if d, ok := user.Destination(id); ok {
			names = append(names, d.Name)
		}
	}
	return &names
}
