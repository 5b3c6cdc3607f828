package tabletest

import (
	"fmt"
	"math"
	"strings"
	"time"

	"feedme/shared/store/table"
)

func roundTrip(f *fixture) {
	full := table.Item{
		Key:     table.Key{Partition: "équipe#1\x00", Sort: "日本 😀"},
		Version: math.MaxInt64,
		Data:    []byte{0, 0xff, '"', 0},
		// Some of these names are the adapters' own, and others mean something in an expression.
		Counters: counts{"p": 1, "v": -2, "x": 0, "": 4, "a.b[0]": math.MinInt64, "#size :é": math.MaxInt64},
		Expires:  f.now.Add(time.Hour),
	}
	bare := table.Item{Key: key("bare")}
	equal(f, f.write(table.Write{Item: full}, table.Write{Item: bare}), []bool{true, true})
	want := map[table.Key]table.Item{full.Key: full, bare.Key: bare}
	got := f.get(full.Key, bare.Key, key("absent"))
	equal(f, got, want)

	got[full.Key].Data[0] = 9 // the caller owns what it gets
	equal(f, f.get(full.Key)[full.Key], full)

	f.write(table.Write{Item: table.Item{Key: full.Key, Version: 2}})
	equal(f, f.get(full.Key)[full.Key], table.Item{Key: full.Key, Version: 2})

	equal(f, len(f.get())+len(f.write()), 0)
	f.transact(nil)
}

func manyKeys(f *fixture) {
	var writes []table.Write
	var keys []table.Key
	for i := range 230 {
		sort := fmt.Sprint(i)
		writes = append(writes, put(sort, int64(i+1), table.Always))
		keys = append(keys, key(sort), key(sort), key("absent"+sort))
	}
	f.write(writes...)
	got := f.get(keys...)
	equal(f, len(got), len(writes))
	for i, w := range writes {
		equal(f, got[w.Key], w.Item)
		writes[i].Action = table.Delete
	}
	f.write(writes...)
	equal(f, f.sorts(table.Range{}), nil)
}

func ranges(f *fixture) {
	for _, sort := range []string{"b", "a", "é", "ab", "d", "Z"} {
		f.write(put(sort, 1, table.Always))
	}
	for _, neighbour := range []string{"o", "pa", "q"} {
		f.write(table.Write{Item: table.Item{Key: table.Key{Partition: neighbour, Sort: "b"}}})
	}
	for r, want := range map[table.Range]string{
		{}:                                     "Z a ab b d é",
		{Reverse: true}:                        "é d b ab a Z",
		{Limit: 2}:                             "Z a",
		{Limit: 2, Reverse: true}:              "é d",
		{From: "ab"}:                           "ab b d é",
		{To: "a"}:                              "Z a",
		{From: "a", To: "c"}:                   "a ab b",
		{From: "a", To: "b", Reverse: true}:    "b ab a",
		{From: "b", To: "b"}:                   "b",
		{From: "d", To: "a"}:                   "",
		{After: "a", Limit: 2}:                 "ab b",
		{After: "c"}:                           "d é",
		{After: "b", Reverse: true, Limit: 2}:  "ab a",
		{After: "a", From: "a", To: "b"}:       "ab b",
		{After: "A", From: "b"}:                "b d é",
		{After: "b", To: "b"}:                  "",
		{After: "z", To: "b"}:                  "",
		{After: "z", To: "a", Reverse: true}:   "a Z",
		{After: "A", From: "a", Reverse: true}: "",
		{After: "a", From: "a", Reverse: true}: "",
	} {
		if got := strings.Join(f.sorts(r), " "); got != want {
			f.Errorf("%+v: got %q, want %q", r, got, want)
		}
	}
}

// longQuery is past DynamoDB's page of 1 MB.
func longQuery(f *fixture) {
	for _, sort := range []string{"a", "b", "c", "d", "e"} {
		f.write(table.Write{Item: table.Item{Key: key(sort), Data: make([]byte, 290<<10)}})
	}
	equal(f, f.sorts(table.Range{}), []string{"a", "b", "c", "d", "e"})
	equal(f, f.sorts(table.Range{Reverse: true, Limit: 4}), []string{"e", "d", "c", "b"})
}

func scan(f *fixture) {
	var writes []table.Write
	want := map[table.Key]int{}
	for i := range 40 {
		it := table.Item{Key: table.Key{Partition: fmt.Sprint("p", i%11), Sort: fmt.Sprint(i)}}
		if i%4 == 0 {
			it.Expires = f.now
		} else {
			want[it.Key] = 1
		}
		writes = append(writes, table.Write{Item: it})
	}
	f.write(writes...)
	got := map[table.Key]int{}
	for after := (table.Key{}); ; {
		items, next, err := f.table.Scan(f.Context(), after, 7)
		f.wantErr(err, nil)
		for _, it := range items {
			got[it.Key]++
		}
		after = next
		if after == (table.Key{}) {
			break
		}
	}
	equal(f, got, want)
}

func expiry(f *fixture) {
	for _, sort := range []string{"a", "b", "c", "d"} {
		f.write(table.Write{Item: table.Item{Key: key(sort), Version: 1, Expires: f.now.Add(time.Minute)}})
	}
	f.write(put("e", 1, table.Always), put("f", 1, table.Always))

	f.now = f.now.Add(time.Minute - time.Millisecond)
	equal(f, len(f.get(key("a"), key("b"))), 2)
	equal(f, f.write(put("a", 2, table.Absent)), []bool{false})

	f.now = f.now.Add(time.Millisecond)
	equal(f, len(f.get(key("a")))+len(f.get(key("a"), key("b"))), 0)
	equal(f, f.sorts(table.Range{Limit: 1}), []string{"e"})
	equal(f, f.write(put("a", 2, table.Absent), put("b", 2, 1), act(table.Delete, "c", 1)), []bool{true, false, false})
	f.transact(table.ErrCondition, act(table.Check, "d", 1))
	f.transact(nil, act(table.Check, "c", table.Absent), put("d", 2, table.Absent))
	equal(f, f.sorts(table.Range{}), []string{"a", "d", "e", "f"})
}
