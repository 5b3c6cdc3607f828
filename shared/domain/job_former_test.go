package domain

import (
	"encoding/json"
	"testing"
)

func TestAMessageOfAnOlderReleaseKeepsItsMeaning(t *testing.T) {
	const who = `"team":"t","user":"u"`
	const thumb = `{"alert":"a","thumb":1,"at":"2026-03-02T12:00:00Z"}`
	for former, current := range map[string]string{
		who:                              `"refit":{` + who + `}`,
		who + `,"refit":true`:            `"refit":{` + who + `,"full":true}`,
		who + `,"rated":"a"`:             `"follow_up":{` + who + `,"alert":"a"}`,
		who + `,"rated":"a","liked":"a"`: `"follow_up":{` + who + `,"alert":"a","liked":true}`,
		who + `,"thumb":` + thumb:        `"rating":{` + who + `,"request":` + thumb + `}`,
		who + `,"forget":true`:           `"user_erasure":{` + who + `}`,
		who + `,"index":true`:            `"indexing":{` + who + `}`,
		`"team":"t","forget_team":true`:  `"team_erasure":{"team":"t"}`,
	} {
		var job Job
		if err := json.Unmarshal([]byte(`{"id":"1","chore":{`+former+`}}`), &job); err != nil {
			t.Fatal(err)
		}
		got, err := json.Marshal(job.Current())
		if want := `{"id":"1",` + current + `}`; err != nil || string(got) != want {
			t.Errorf("%s became %s (%v), want %s", former, got, err, want)
		}
	}
}
