package feed

import (
	"cmp"
	"regexp"
	"strings"
	"time"
)

// zoneMinutes has the abbreviations with one meaning in feeds. RFC 822 gives CST and its kin to North
// America. IST, AST and GST are left out, since each names several zones in wide use.
var zoneMinutes = func() map[string]int {
	all := map[string]int{}
	for minutes, names := range map[int]string{
		-600: "HST", -540: "AKST", -480: "PST AKDT", -420: "MST PDT", -360: "CST MDT", -300: "EST CDT COT PET",
		-240: "EDT CLT VET BOT", -210: "NST", -180: "ADT BRT ART CLST UYT", -150: "NDT", -120: "BRST",
		0: "Z UT UTC GMT WET", 60: "BST CET MET MEZ WEST WAT", 120: "CEST CEDT MEST MESZ EET SAST CAT",
		180: "EEST MSK EAT TRT IDT", 210: "IRST", 240: "MSD", 300: "PKT", 345: "NPT", 420: "ICT WIB",
		480: "HKT SGT AWST PHT MYT WITA", 540: "JST KST WIT", 570: "ACST", 600: "AEST", 630: "ACDT", 660: "AEDT",
		720: "NZST", 780: "NZDT",
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = minutes
		}
	}
	return all
}()

// seasonal are the abbreviations that leave daylight saving to the date.
var seasonal = map[string]string{
	"ET": "America/New_York", "CT": "America/Chicago", "MT": "America/Denver", "PT": "America/Los_Angeles",
}

var (
	zoneOffset = regexp.MustCompile(
		`^(?:GMT|UTC?)? ?([+-])(\d\d?)(?::?([0-5]\d))?(?: ?[A-Z]+|\[.+\]| [+-]\d+| .*m=.*)?$`)
	zoneName = regexp.MustCompile(`^[A-Z]\w+(/[A-Z]\w+){1,2}$`)
)

// location reads what follows the time in a date. It returns nil if that is not a known zone.
func location(zone string) *time.Location {
	zone = strings.TrimSpace(strings.TrimPrefix(strings.Trim(zone, " ,"), "Uhr"))
	if minutes, ok := zoneMinutes[strings.ToUpper(zone)]; ok || zone == "" {
		return time.FixedZone("", minutes*60)
	}
	if m := zoneOffset.FindStringSubmatch(zone); m != nil && number(m[2]) <= 14 {
		seconds := number(m[2])*3600 + number(m[3])*60
		if m[1] == "-" {
			seconds = -seconds
		}
		return time.FixedZone("", seconds)
	}
	zone = cmp.Or(seasonal[zone], zone)
	if zoneName.MatchString(zone) {
		place, _ := time.LoadLocation(zone) // nil if there is none
		return place
	}
	return nil
}
