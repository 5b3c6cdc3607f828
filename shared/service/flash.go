package service

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"fmt"
	"time"

	"feedme/shared/domain"
)

// FlashLife is how long a flash waits for the browser to follow its redirect.
const FlashLife = 5 * time.Minute

// SaveFlash keeps what a form leaves for the next page, and returns the key that opens it. A flash may hold a
// new token or a typed password, so it is encrypted with that key, which only the browser keeps.
func (s *Service) SaveFlash(ctx context.Context, content []byte) (key string, err error) {
	key = domain.RandomID(40)
	box, err := flashCipher(key)
	if err != nil {
		return "", err
	}
	sealed := box.Seal(nil, nil, content, nil)
	return key, s.store.SaveFlash(ctx, flashID(key), sealed, s.now().Add(FlashLife))
}

// Flash returns the content that a key opens, or nothing if it was deleted or has expired.
func (s *Service) Flash(ctx context.Context, key string) ([]byte, error) {
	sealed, err := s.store.Flash(ctx, flashID(key))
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

// DeleteFlash deletes the flash that a key opens.
func (s *Service) DeleteFlash(ctx context.Context, key string) error {
	return s.store.DeleteFlash(ctx, flashID(key))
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
