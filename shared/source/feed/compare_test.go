package feed

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"feedme/shared/domain"
)

// memory keeps marks between polls as the pipeline does.
type memory struct {
	window   []domain.Mark
	departed map[string]domain.Mark
	alerts   int
}

func (m *memory) poll(entries []Entry) Changes {
	changes, _ := Compare(m.window, entries, func(keys []string) (found []domain.Mark, _ error) {
		for _, key := range keys {
			if mark, ok := m.departed[key]; ok {
				found = append(found, mark)
			}
		}
		return found, nil
	})
	if !changes.Changed {
		return changes
	}
	for i := range changes.Entries {
		if e := &changes.Entries[i]; e.New {
			m.alerts++
			e.Mark.Alert = strconv.Itoa(m.alerts)
		}
	}
	for _, mark := range changes.Left {
		for _, key := range Keys(mark) {
			m.departed[key] = mark
		}
	}
	m.window = marks(changes)
	return changes
}

// listing reads entries written as "guid,link,title,text,hour; ...". A leading + marks one that must be new.
func listing(poll string) (entries, fresh []Entry) {
	for written := range strings.SplitSeq(poll, "; ") {
		if written == "" {
			continue
		}
		parts := append(strings.Split(strings.TrimPrefix(written, "+"), ","), "", "", "", "")
		e := Entry{GUID: parts[0], Alert: domain.Alert{URL: parts[1], Title: parts[2], Summary: parts[3]}}
		if strings.HasPrefix(e.URL, "/") {
			e.URL = "https://example.org" + e.URL
		}
		if hour, err := strconv.Atoi(parts[4]); err == nil {
			e.Published = time.Date(2025, 3, 1, hour, 0, 0, 0, time.UTC)
		}
		if entries = append(entries, e); written[0] == '+' {
			fresh = append(fresh, e)
		}
	}
	return entries, fresh
}

func TestEachEntryIsNewExactlyOnce(t *testing.T) {
	for name, polls := range map[string][]string{
		"GUIDs regenerated":              {"+1,/a,A,a,1; +2,/b,B,b,2", "3,/a,A,a,1; 4,/b,B,b,2; +5,/c,C,c,3", "6,/b,B,b,2; 7,/c,C,c,3"},
		"GUIDs and dates regenerated":    {"+1,/a,A,a,1; +2,/b,B,b,1", "3,/a,A,a,50; 4,/b,B,b,50; +5,/c,C,c,50"},
		"GUIDs regenerated, one edited":  {"+1,/a,A,a,1; +2,/b,B,b,2", "3,/a,A2,a2,1; 4,/b,B,b,2"},
		"GUIDs regenerated, no links":    {"+1,,A,a,1; +2,,B,b,2", "3,,A,a,1; 4,,B,b,2; +5,,C,c,3"},
		"GUIDs regenerated, one link":    {"+1,/s,A,a,1; +2,/s,A,b,2", "3,/s,A,a,1; 4,/s,A,b,2; +5,/s,A,c,3"},
		"GUID of a lone entry":           {"+1,/a,A,a,1", "2,/a,A,a,1", "3,/a,A,a,12", "4,/a,A,a,24", "5,/a,A,a,36"},
		"GUID changed for one":           {"+1,/a,A,a,1; +2,/b,B,b,2", "1,/a,A,a,1; 9,/b,B,b,3"},
		"GUID changes scheme":            {"+http://x.org/1,,A; +http://x.org/2,,B", "https://www.x.org/1/,,A2; https://www.x.org/2/,,B"},
		"GUID gains a suffix":            {"+1,/a,A,a,1; +2,/b,B,b,2", "1#1,/a,A2,a2,40; 2,/b,B,b,2", "1#2,/a,A3,a3,80; 2,/b,B,b,2"},
		"GUID of a lone entry suffixed":  {"+n1,/a,A,a,1", "n1-rev2,/a,A,a2,40"},
		"GUIDs appear":                   {"+,/a,A; +,/b,B", "1,/a,A; 2,/b,B2; +3,/c,C"},
		"tracking parameters":            {"+,/?p=1&utm_source=a,A; +,/?p=2&fbclid=a,B", ",/?utm_source=b&p=1,A2; ,/?p=2#xtor=b,B2; +,/?p=3,B"},
		"unknown changing parameter":     {"+,/a?t=1,A,a,1; +,/b?t=1,B,b,2", ",/a?t=2,A,a,1; ,/b?t=2,B,b,2"},
		"unknown parameter, bare":        {"+,/a?t=1,A; +,/b?t=1,B", ",/a?t=2,A; ,/b?t=2,B; +,/c?t=2,C"},
		"site moves":                     {"+/a,/a,A,a,1; +/b,/b,B,b,2", "n/a,https://new.org/a,A,a,1; n/b,https://new.org/b,B,b,2"},
		"dates drift":                    {"+,/a,A,a,1; +,/b,B,b,1", ",/a,A,a2,99; ,/b,B,b2,99"},
		"dates drift, titles only":       {"+,,A,,1; +,,B,,1", ",,A,,99; ,,B,,99; +,,C,,99"},
		"edited throughout":              {"+1,/a,A,a,1; +2,/b,B,b,2", "1,/a2,A2,a2,9; 2,/b,B,b,2"},
		"edited without a GUID":          {"+,/a,A,a,1; +,/b,B,b,2", ",/a,A2,a2,1; ,/b,B,b,2", ",/a,A2,a3,50; ,/b,B,b,2"},
		"edited without GUID or link":    {"+,,A,a,1; +,,B,b,2", ",,A2,a,1; ,,B,b2,2"},
		"lone entry edited":              {"+1,/a,A,a,1", "1,/a,A2,a2,1", "1,/a,A2,a3,50"},
		"reordered":                      {"+1,/a,A; +2,/b,B; +3,/c,C", "3,/c,C; 1,/a,A; +4,/d,D; 2,/b,B"},
		"leaves and returns":             {"+1,/a,A; +2,/b,B", "2,/b,B; +3,/c,C", "1,/a,A; 3,/c,C", "2,/b,B; 1,/a,A"},
		"returns edited":                 {"+1,/a,A,a,1; +2,/b,B", "2,/b,B", "1,/a,A,a2,1; 2,/b,B"},
		"link of one that has left":      {"+,/a,A,a,1; +,/b,B,b,2", ",/b,B,b,2", "+,/a,C,c,99; ,/b,B,b,2"},
		"link of one that is leaving":    {"+,/a,A,a,1; +,/b,B,b,2", "+,/a,C,c,99; ,/b,B,b,2"},
		"GUID of one that has left":      {"+1,/a,A,a,1; +2,/b,B,b,2", "2,/b,B,b,2", "+1,/a,C,c,99; 2,/b,B,b,2"},
		"GUID reused, undated":           {"+1,/a,A; +2,/b,B", "2,/b,B", "+1,/a,C; 2,/b,B"},
		"GUID and title reused":          {"+1,/a,Down,a,1; +2,/b,B,b,2", "2,/b,B,b,2", "+1,/a,Down,c,99; 2,/b,B,b,2"},
		"link reused, GUIDs regenerated": {"+1,/a,A,a,1; +2,/b,B,b,2", "+3,/a,C,c,99; 4,/b,B,b,2"},
		"twice under new GUIDs":          {"+1,/a,A,a,1; +2,/b,B,b,2", "3,/a,A,a,1; 4,/a,A,a,1; 2,/b,B,b,2", "3,/a,A,a,1; 4,/a,A,a,1; 2,/b,B,b,2"},
		"twice under new GUIDs, undated": {"+1,/a,A; +2,/b,B", "3,/a,A; 4,/a,A; 5,/b,B", "3,/a,A; 4,/a,A; 5,/b,B"},
		"same words again, undated":      {"+1,/s,Down", "+2,/s,Down; 1,/s,Down"},
		"returns under another GUID":     {"+1,/a,A,a,1; +2,/b,B", "3,/b,B", "4,/a,A,a,1; 5,/b,B"},
		"returns without GUID or link":   {"+,,A,a; +,,B,b", ",,B,b", ",,A,a; ,,B,b"},
		"two servers take turns":         {"+1,/a,A", "+2,/b,B", "1,/a,A", "2,/b,B"},
		"briefly empty":                  {"+1,/a,A", "", "1,/a,A"},
		"listed twice":                   {"+1,/a,A,a,1; 1,/a,A,a,1; 1,/a,A,a,2", "1,/a,A,a,1"},
		"one GUID for all":               {"+x,/a,A; +x,/b,B", "+x,/c,C; x,/a,A", "+x,/d,D"},
		"one GUID, one entry at a time":  {"+x,/a,A,a,1", "+x,/b,B,b,2", "+x,/c,C,c,3"},
		"GUIDs are positions":            {"+1,/a,A,a,1; +2,/b,B,b,2", "+1,/c,C,c,3; 2,/a,A,a,1; 3,/b,B,b,2"},
		"positions, one day for all":     {"+1,/a,A,a,0; +2,/b,B,b,0", "+1,/c,C,c,0; 2,/a,A,a,0; 3,/b,B,b,0"},
		"one GUID, undated, in turn":     {"+x,/a,A", "+x,/b,B"},
		"one link for all":               {"+,/s,A,a; +,/s,B,b", "+,/s,C,c; ,/s,A,a"},
		"one link, one entry at a time":  {"+,/s,A,a,1", "+,/s,B,b,30"},
		"same incident again":            {"+1,/s,Down,a,1", "+2,/s,Down,b,50; 1,/s,Down,a,1", "+3,/s,Down,b,99; 2,/s,Down,b,50"},
		"same words on another day":      {"+1,/s,Down,a,1", "+2,/s,Down,a,99"},
		"same words, no identity":        {"+,,Backup done,,1; +,,Backup done,,25", "+,,Backup done,,49; ,,Backup done,,25"},
		"same title, own links":          {"+,/1,Weekly notes; +,/2,Weekly notes", "+,/3,Weekly notes; ,/1,Weekly notes"},
		"same title, numbered links":     {"+,/?n=1,Weekly notes; +,/a,A", "+,/?n=2,Weekly notes; ,/a,A"},
		"same link posted again":         {"+1,/a,A,a,1; +2,/b,B,b,2", "+3,/a,A again,c,99; 2,/b,B,b,2"},
		"fragments tell apart":           {"+log#1,/log,V1; +log#2,/log,V2", "+log#3,/log,V3; log#2,/log,V2"},
		"a version is no suffix":         {"+v1.2,/dl,V1.2,a,1", "+v1.2.1,/dl,V1.2.1,b,50"},
		"same titles every day":          {"+,/n?day=1,North,dry,0; +,/s?day=1,South,wet,0", "+,/n?day=2,North,wet,24; +,/s?day=2,South,dry,24"},
		"wholly new day":                 {"+1,/a,A,a,0; +2,/b,B,b,0", "+3,/c,C,c,24; +4,/d,D,d,24"},
	} {
		m := memory{departed: map[string]domain.Mark{}}
		for i, poll := range polls {
			entries, want := listing(poll)
			var got []Entry
			for _, e := range m.poll(entries).Entries {
				if e.New {
					got = append(got, e.Entry)
				}
			}
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s, poll %d (%s): new are %v", name, i+1, poll, got)
			}
		}
	}
}

func TestWhatIsAnEditAndWhatIsWorthAWrite(t *testing.T) {
	for poll, want := range map[string]struct{ edited, changed bool }{
		"2,/b,B,b,2; 1,/a,A,a,1":                {},
		"3,/a?utm_medium=rss,A,a,7; 4,/b,B,b,7": {},
		"1,/a,A,a and more,1; 2,/b,B,b,2":       {true, true},
		"1,/a,A (resolved),a,1; 2,/b,B,b,2":     {true, true},
		"1,/elsewhere,A,a,1; 2,/b,B,b,2":        {false, true},
	} {
		m := memory{departed: map[string]domain.Mark{}}
		first, _ := listing("1,/a,A,a,1; 2,/b,B,b,2")
		m.poll(first)
		second, _ := listing(poll)
		changes := m.poll(second)
		if edited := slices.ContainsFunc(changes.Entries, func(s Seen) bool { return s.Edited }); edited != want.edited || changes.Changed != want.changed {
			t.Errorf("%s: edited %v, changed %v", poll, edited, changes.Changed)
		}
	}
}
