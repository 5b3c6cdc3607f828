package statuspage

import (
	"testing"

	"feedme/shared/domain"
)

func TestAnEntryIsInTheStateOfItsLatestUpdate(t *testing.T) {
	const page = "https://status.example.org/incidents/k3"
	for text, want := range map[string]string{
		"Jan 2, 12:30 UTC Investigating - We are looking.":                                                    "investigating",
		"Jan 2, 13:30 PST Resolved - Done. Jan 2, 12:30 PST Investigating - Looking.":                         "resolved",
		"Jan 2, 13:30 +08 Update - Not yet Resolved - sorry. Jan 2, 12:30 +08 Identified - ":                  "identified",
		"Jan 2, 13:30 UTCIn progress - Under way.":                                                            "in_progress",
		"RESOLVED - This incident has been resolved.":                                                         "resolved",
		"THIS IS A SCHEDULED EVENT Jan 9, 01:00 - 02:00 UTC Jan 2, 09:00 UTC Scheduled - A database upgrade.": "scheduled",
	} {
		got, ok := OfEntry(domain.Alert{URL: page, Summary: text})
		if !ok || got != (Status{ID: "k3", State: want}) {
			t.Errorf("%q: got %+v, %v; want %s", text, got, ok, want)
		}
	}
}

func TestOtherEntriesAreNoIncidents(t *testing.T) {
	for _, alert := range []domain.Alert{
		{URL: "https://news.example.org/2027/storm", Summary: "Update - The road is open again."},
		{URL: "https://police.example.org/incidents/42", Summary: "A bicycle was stolen from the station."},
		{URL: "https://example.org/incidents/", Summary: "Resolved - All of them."},
	} {
		if status, ok := OfEntry(alert); ok {
			t.Errorf("%s was read as %+v", alert.URL, status)
		}
	}
}
