package store

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/webaddr"
)

// migrateKeys closes the shared feeds whose key format 2 overlooked. It opened every address in which it saw no
// key without asking, so nobody agreed to share these. Where it did see one, an open feed is its owner's choice.
var migrateKeys = migration{
	name: "keys in shared feeds",
	to:   3,
	source: func(ctx context.Context, s *Store, source domain.Source, _ string) (string, error) {
		if !hasOverlookedKey(source) {
			return "", nil
		}
		_, err := s.UpdateSource(ctx, source.Team, source.ID, func(current *domain.Source) error {
			current.Open = false
			return nil
		})
		if errors.Is(err, domain.ErrNotFound) { // an earlier step has deleted it
			return "", nil
		}
		return "", err
	},
}

func hasOverlookedKey(source domain.Source) bool {
	return source.Owner == "" && source.Open && webaddr.MayHoldKey(source.URL) && !format2SawKey(source.URL)
}

var format2Key = regexp.MustCompile(`[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}|[0-9A-Za-z]{16,}`)

// format2SawKey is the test that format 2 applied to an address.
func format2SawKey(address string) bool {
	if webaddr.QueryMayHoldKey(address) {
		return true
	}
	u, err := url.Parse(address)
	if err != nil || strings.HasPrefix(u.Path, "/channel/") {
		return false
	}
	return slices.ContainsFunc(format2Key.FindAllString(u.Path, -1), func(name string) bool {
		return strings.ContainsAny(name[:len(name)-len("2026")], "0123456789")
	})
}
