package destinations

import (
	"fmt"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/notify"
	"feedme/shared/service/internal/edit"
	"feedme/shared/wire"
)

const linkKeyLength = 40

// New returns a destination with the defaults of its kind.
func New(name domain.DestinationKind) domain.Destination {
	kind := notify.KindOf(name)
	d := domain.Destination{
		ID:       domain.RandomID(10),
		Kind:     name,
		Name:     string(name),
		OneTap:   kind.OneTap,
		Calm:     kind.Calm == notify.AlwaysCalm,
		DailyCap: domain.DefaultDailyCap,
	}
	replaceSecrets(&d)
	return d
}

func replaceSecrets(d *domain.Destination) {
	d.LinkKey = domain.RandomID(linkKeyLength)
	if d.Kind == domain.Webhook {
		d.Secret = notify.NewSecret()
	}
}

// Apply makes a change and checks the outcome. It stores and sends nothing.
func (s *Service) Apply(d *domain.Destination, change wire.DestinationChange) error {
	edit.Set(&d.ChatID, change.ChatID)
	edit.Set(&d.RoutedOnly, change.RoutedOnly)
	edit.Set(&d.OneTap, change.OneTap)
	edit.Set(&d.TrackOpens, change.TrackOpens)
	edit.Set(&d.Calm, change.Calm)
	edit.Set(&d.DailyCap, change.DailyCap)
	edit.Set(&d.DigestOnly, change.DigestOnly)
	edit.Set(&d.Mention, change.Mention)
	edit.Set(&d.Body, change.Body)
	edit.Set(&d.SigningSecret, change.SigningSecret)
	d.SigningSecret = strings.TrimSpace(d.SigningSecret)
	if err := edit.SetName(&d.Name, change.Name, "the destination a name"); err != nil {
		return err
	}
	if err := s.applyAddress(d, change); err != nil {
		return err
	}
	if err := notify.Check(*d); err != nil {
		return err
	}
	return checkCalm(*d, change)
}

// applyAddress sets the address, and the headers that go to it.
func (s *Service) applyAddress(d *domain.Destination, change wire.DestinationChange) error {
	if change.Headers != nil {
		headers, err := edit.Headers(wire.Credentials{Headers: *change.Headers})
		if err != nil {
			return err
		}
		d.Headers = headers
	}
	if change.URL == nil || notify.CleanAddress(*change.URL) == d.URL {
		return nil
	}
	before := *d
	d.URL = notify.CleanAddress(*change.URL)
	// Whoever can read the old channel or mailbox has its links.
	d.LinkKey = domain.RandomID(linkKeyLength)
	if err := notify.Check(*d); err != nil {
		return err
	}

	if d.Kind == domain.Email {
		d.Blocked = domain.Unconfirmed
		return s.Outbox.Sender.CheckRelay()
	}
	keepsHeaders := change.Headers == nil && len(d.Headers) > 0
	if keepsHeaders && outbound.MaskPath(d.URL) != outbound.MaskPath(before.URL) {
		return domain.ErrInvalid.Errorf("give the headers again with an address on another host: " +
			"the saved ones are secrets that were meant for the old host")
	}
	_, err := outbound.CheckURL(d.URL, s.AllowPrivate)
	return err
}

// checkCalm refuses a choice of calm that the kind does not allow, and a daily cap that would have no effect.
func checkCalm(d domain.Destination, change wire.DestinationChange) error {
	calm := notify.KindOf(d.Kind).Calm
	asksForCap := change.DailyCap != nil && *change.DailyCap > 0
	switch {
	case d.DailyCap < 0:
		return domain.ErrInvalid.Errorf("daily_cap is a number of messages, or 0 for no cap")
	case calm == notify.AlwaysCalm && !d.Calm:
		return domain.ErrInvalid.Errorf("only a webhook or a custom destination can turn calm off, " +
			"since people and chat services cannot take floods; set daily_cap to 0 to lift the cap")
	case calm == notify.NeverCalm && (d.Calm || asksForCap):
		return domain.ErrInvalid.Errorf("a %s interrupts nobody, so it has neither calm nor a daily cap", d.Kind)
	case asksForCap && !d.Calm:
		return domain.ErrInvalid.Errorf("a daily cap needs calm, which sends what is over the cap as a digest; " +
			"turn calm on too")
	case change.DigestOnly != nil && *change.DigestOnly && !d.Calm:
		return domain.ErrInvalid.Errorf("only a calm destination can leave everything to the digest")
	}
	return nil
}

func nameTaken(user domain.User, d domain.Destination) bool {
	return slices.ContainsFunc(user.Destinations, func(other domain.Destination) bool {
		return other.ID != d.ID && strings.EqualFold(other.Name, d.Name)
	})
}

// unusedName names a destination after its kind, with a number if the user has one of that name.
func unusedName(user domain.User, d domain.Destination) string {
	d.Name = string(d.Kind)
	for n := 2; nameTaken(user, d); n++ {
		d.Name = fmt.Sprintf("%s %d", d.Kind, n)
	}
	return d.Name
}

// checkName keeps names unique, because routes and configuration files refer to destinations by name.
func checkName(user domain.User, d domain.Destination) error {
	if nameTaken(user, d) {
		return domain.ErrExists.Errorf("you have a destination named %q already; choose another name", d.Name)
	}
	return nil
}
