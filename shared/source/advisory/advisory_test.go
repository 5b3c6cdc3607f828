package advisory

import (
	"slices"
	"testing"

	"feedme/shared/domain"
)

func TestScores(t *testing.T) {
	const none = -1
	for text, want := range map[string]float64{
		"(CVSS 9.8)": 9.8, "CVSS score: 10.0": 10, "a CVSS v3.1 base score of 7.5.": 7.5, "CVSSv3: 8.1/10": 8.1,
		"CVSS 3.1 score 4.0": 4, "CVSS v4 8.7 and CVSS v3 9.1": 9.1, "cvss=6.5": 6.5, "CVSS Score 3.1": 3.1,
		"CVSS:3.1/AV:N/AC:L": none, "the CVSS 4.0 standard": none, "CVSS v3.1": none, "CVSS 2023 review": none,
		"CVSS 9": 9, "Cvss 9.8": 9.8, "CVSS 9,8": 9.8, "CVSS (Max): 9.8": 9.8, "9.8 (CVSS)": 9.8, "CVSS-BT: 9.3": 9.3,
		"CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H (9.8)": 9.8, "CVSS v2 (AV:N/AC:L/Au:N/C:C/I:C/A:C), score 10": 10,
		"Base Score: 8.8 HIGH Vector: CVSS:3.1/AV:N/AC:L/PR:L": 8.8, "CVSS Base Score (v3.1): 7.2": 7.2,
		"CVSS-Basisscore von 9,1.": 9.1, "CVSSスコアは9.8": 9.8, "rated 9.9/10 on the CVSS scale": 9.9, "Shop 9.5 (CVSS 5.3)": 5.3,
		"CVSS pending for Shop 9.5": none, "Shop 1.9.8 (CVSS pending)": none, "uses CVSS. 10 vendors": none, "CVSS: 9%": none,
		"CVSS 3": none, "CVSS 11.5": none, "no score": none,
	} {
		score, stated := Annotate(domain.Alert{Summary: text}).Attributes["cvss"]
		if stated != (want != none) || stated && score.Number != want {
			t.Errorf("%q gave %v, %v", text, score.Number, stated)
		}
	}
}

func TestIDsComeFromTheTitleAndTheWholeText(t *testing.T) {
	alert := domain.Alert{Title: "CVE-2026-1001 fixed", Summary: "…", Text: "CVE‑2026‑20002, cve-2025-3003, CVE-2026-1001, CVE-26-1"}
	want := []string{"CVE-2026-1001", "CVE-2026-20002", "CVE-2025-3003"}
	if got := Annotate(alert).Attributes["cve"].List; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	alert.Attributes = map[string]domain.Value{"cve": domain.Text("its own")}
	if got := Annotate(alert).Attributes["cve"].Text; got != "its own" {
		t.Errorf("the source's attribute became %q", got)
	}
}
