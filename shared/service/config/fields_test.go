package config

import (
	"fmt"
	"strings"
	"testing"

	"feedme/shared/domain"
)

func TestEverySettingOfTheFileHasItsStoredField(t *testing.T) {
	for _, change := range []any{
		userSettings(domain.Settings{}),
		ruleSettings(domain.Rule{}),
		destinationSettings(domain.Destination{}),
		followingSettings(domain.Subscription{}, domain.Source{}),
	} {
		if len(fieldsOf(change)) == 0 {
			t.Errorf("%T has no settings", change)
		}
	}
}

func TestAFieldThatDoesNotFitIsNeverSkipped(t *testing.T) {
	type record struct{ Cap int }
	type misnamed struct {
		Limit *int `yaml:"cap"`
	}
	type mistyped struct {
		Cap *int64 `yaml:"cap"`
	}
	type untagged struct{ Cap *int }
	type noPointer struct {
		Cap int `yaml:"cap"`
	}
	for field, read := range map[string]func(){
		"misnamed.Limit": func() { settingsOf[misnamed](record{}) },
		"mistyped.Cap":   func() { settingsOf[mistyped](record{}) },
		"untagged.Cap":   func() { settingsOf[untagged](record{}) },
		"noPointer.Cap":  func() { settingsOf[noPointer](record{}) },
	} {
		t.Run(field, func(t *testing.T) {
			defer func() {
				if cause := fmt.Sprint(recover()); !strings.Contains(cause, field) {
					t.Errorf("the panic does not name the field: %s", cause)
				}
			}()
			read()
		})
	}
}
