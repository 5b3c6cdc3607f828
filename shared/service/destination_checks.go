package service

import (
	"net"
	"net/url"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
	"feedme/shared/notify"
	"feedme/shared/wire"
)

func nameTaken(user domain.User, d domain.Destination) bool {
	return slices.ContainsFunc(user.Destinations, func(other domain.Destination) bool { return other.ID != d.ID && strings.EqualFold(other.Name, d.Name) })
}

// checkName keeps names unique, because routes and configuration files refer to destinations by name.
func checkName(user domain.User, d domain.Destination) error {
	if nameTaken(user, d) {
		return domain.ErrExists.Errorf("you have a destination named %q already; choose another name", d.Name)
	}
	return nil
}

func isLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}

func (s *Service) applyDestination(d *domain.Destination, change wire.DestinationChange) error {
	if change.URL != nil && strings.TrimSpace(*change.URL) != d.URL {
		// A chat webhook's URL is its secret, and whoever can read the old channel has its links.
		d.URL, d.LinkKey = strings.TrimSpace(*change.URL), domain.RandomID(40)
	}
	set(&d.ChatID, change.ChatID)
	set(&d.OneTap, change.OneTap)
	set(&d.TrackOpens, change.TrackOpens)
	set(&d.Calm, change.Calm)
	set(&d.DailyCap, change.DailyCap)
	if err := setName(&d.Name, change.Name, "the destination a name"); err != nil {
		return err
	}
	switch {
	case d.DailyCap < 0:
		return domain.ErrInvalid.Errorf("daily_cap is a number of messages, or 0 for no cap")
	case d.Kind == domain.Desktop && (d.URL != "" || !d.Calm):
		return domain.ErrInvalid.Errorf("a desktop destination has no url and is always calm; run feedme monitor to collect its messages")
	case d.Kind == domain.Desktop:
		return nil
	case d.Kind != domain.Webhook && !d.Calm:
		return domain.ErrInvalid.Errorf("only a webhook can turn calm off, since chat services refuse floods; set daily_cap to 0 to lift the cap")
	}
	if _, err := outbound.CheckURL(d.URL, s.allowPrivate); err != nil {
		return err
	}
	return notify.Check(*d)
}

// route turns the names or ids of destinations into ids.
func route(user domain.User, named []string) ([]string, error) {
	var ids []string
	for _, name := range named {
		i := slices.IndexFunc(user.Destinations, func(d domain.Destination) bool { return d.ID == name || strings.EqualFold(d.Name, name) })
		if i < 0 {
			return nil, domain.ErrInvalid.Errorf("you have no destination %q; use the name or id of one of yours", name)
		}
		if id := user.Destinations[i].ID; !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids, nil
}
