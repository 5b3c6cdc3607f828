package api_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"feedme/shared/host/hosttest"
)

func TestTheManualListsTheRoutesThatExist(t *testing.T) {
	a := hosttest.New(t)
	served := map[string]bool{}
	for _, match := range regexp.MustCompile(`"/v1/([a-z-]+)`).FindAllStringSubmatch(send(a, "", "GET /openapi.json", "").body, -1) {
		served[match[1]] = true
	}
	manual, err := os.ReadFile("../../../docs/api.md")
	a.Must(err)
	_, table, _ := strings.Cut(string(manual), "| Under `/v1` |")
	listed := map[string]bool{}
	for row := range strings.Lines(table) {
		routes, _, _ := strings.Cut(row, " | ")
		for _, match := range regexp.MustCompile(" `([a-z-]+)").FindAllStringSubmatch(routes, -1) {
			listed[match[1]] = true
		}
	}
	if !maps.Equal(listed, served) || len(served) == 0 {
		t.Errorf("docs/api.md lists\n%v\nand the API has\n%v", slices.Sorted(maps.Keys(listed)), slices.Sorted(maps.Keys(served)))
	}
}
