package cli

import (
	"os"
	"testing"
)

// TestMain keeps every command from downloading the sentence model.
func TestMain(m *testing.M) {
	os.Setenv("FEEDME_MEANING", "off")
	os.Exit(m.Run())
}
