package web

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"fmt"
	"time"

	"feedme/shared/domain"
)

// FlashStore keeps encrypted flashes between two requests. A *store.Store is one.
type FlashStore interface {
	SaveFlash(ctx context.Context, id string, sealed []byte, expires time.Time) error
	// Flash returns nothing, and no error, for a flash that was deleted or has expired.
	Flash(ctx context.Context, id string) ([]byte, error)
	DeleteFlash(ctx context.Context, id string) error
}

// flashLife is how long a flash waits for the browser to follow its redirect.
const flashLife = 5 * time.Minute

// saveFlash keeps what a form leaves for the next page, and returns the key that opens it. A flash may hold a
// new token or a typed password, so it is encrypted with that key, which only the browser keeps.
func (v *visit) saveFlash(content []byte) (key string, err error) {
	key = domain.RandomID(40)
	box, err := flashCipher(key)
	if err != nil {
		return "", err
	}
	sealed := box.Seal(nil, nil, content, nil)
	return key, v.config.Flashes.SaveFlash(v.ctx, flashID(key), sealed, v.Now().Add(flashLife))
}

// openFlash returns the content that a key opens, or nothing if it was deleted or has expired.
func (v *visit) openFlash(key string) ([]byte, error) {
	sealed, err := v.config.Flashes.Flash(v.ctx, flashID(key))
	if err != nil || len(sealed) == 0 {
		return nil, err
	}
	box, err := flashCipher(key)
	if err != nil {
		return nil, err
	}
	content, err := box.Open(nil, nil, sealed, nil)
	if err != nil {
		return nil, fmt.Errorf("decrypting flash %s: %w", flashID(key), err)
	}
	return content, nil
}

// deleteFlash deletes the flash that a key opens.
func (v *visit) deleteFlash(key string) error {
	return v.config.Flashes.DeleteFlash(v.ctx, flashID(key))
}

func flashID(key string) string { return domain.HashID(20, "flash id", key) }

func flashCipher(key string) (cipher.AEAD, error) {
	secret := sha256.Sum256([]byte(key))
	block, err := aes.NewCipher(secret[:])
	if err != nil {
		return nil, fmt.Errorf("making a flash's cipher: %w", err)
	}
	return cipher.NewGCMWithRandomNonce(block)
}
