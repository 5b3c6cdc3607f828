// Package boilerplate finds the text that nearly all of a feed's entries repeat: a footer, a site's name after each
// title, or a summary that only says "Comments". Such text would make all of a feed's entries look alike, and unlike
// every other feed's.
//
// It compares runs of three words, so it also finds the fixed parts of a template such as "The post … appeared first
// on …", and leaves words that are merely common, such as "the".
package boilerplate

import (
	"hash/maphash"
	"math"
	"math/bits"
	"strings"

	"feedme/shared/domain"
)

const (
	// A run of words is boilerplate if it is in minShare of the texts, of which there must be minTexts.
	minShare = 0.8
	minTexts = 5

	// SampleSize is how many of a feed's entries are enough to show its boilerplate.
	SampleSize = 30
)

// Pattern is what one feed's entries repeat. The zero value marks nothing.
type Pattern struct {
	title, summary map[trigram]bool
}

// trigram is a hash of three words in a row. Empty words stand before the start of a text and after its end, so a
// single word that every text starts or ends with is found too.
type trigram uint64

var seed = maphash.MakeSeed()

// Find compares some entries of one feed.
func Find(entries []domain.Alert) Pattern {
	var titles, summaries []string
	for _, entry := range entries {
		titles = append(titles, entry.Title)
		if entry.Summary != "" {
			summaries = append(summaries, entry.Summary)
		}
	}
	return Pattern{title: repeatedTrigrams(titles), summary: repeatedTrigrams(summaries)}
}

func repeatedTrigrams(texts []string) map[trigram]bool {
	if len(texts) < minTexts {
		return nil
	}
	needed := int(math.Ceil(minShare * float64(len(texts))))
	type count struct{ texts, lastText int }
	counts := make(map[trigram]count, (len(texts)-needed+1)*strings.Count(texts[0], " "))
	var trigrams []trigram
	most := 0 // the highest of the counts
	for i, text := range texts {
		left := len(texts) - i
		if most+left < needed {
			return nil // as for most feeds, after a quarter of their texts
		}
		trigrams = appendTrigrams(trigrams[:0], text)
		for _, t := range trigrams {
			c := counts[t]
			if c.texts > 0 && c.lastText == i || c.texts+left < needed {
				continue
			}
			counts[t] = count{texts: c.texts + 1, lastText: i}
			most = max(most, c.texts+1)
		}
	}
	repeated := map[trigram]bool{}
	for t, c := range counts {
		if c.texts >= needed {
			repeated[t] = true
		}
	}
	return repeated
}

// appendTrigrams appends a text's trigrams in order. Word i is in those from i to i+2.
func appendTrigrams(trigrams []trigram, text string) []trigram {
	var first, second uint64
	add := func(third uint64) {
		// The words' hashes are turned by their places, so that their order counts.
		trigrams = append(trigrams, trigram(bits.RotateLeft64(first, 2)^bits.RotateLeft64(second, 1)^third))
		first, second = second, third
	}
	for word := range strings.FieldsSeq(text) {
		add(maphash.String(seed, word))
	}
	add(0)
	add(0)
	return trigrams
}

// In returns where an entry of the feed has the pattern.
func (p Pattern) In(entry domain.Alert) domain.Boilerplate {
	found := domain.Boilerplate{Summary: rangesOf(p.summary, entry.Summary)}
	// Where most of a title is repeated, as in "This Week in Rust 512", that part is the subject.
	if inTitle := rangesOf(p.title, entry.Title); 2*totalLength(inTitle) < len(entry.Title) {
		found.Title = inTitle
	}
	return found
}

// rangesOf returns each run of words that belong to a repeated trigram.
func rangesOf(repeated map[trigram]bool, text string) []domain.TextRange {
	if len(repeated) == 0 {
		return nil
	}
	words := strings.Fields(text)
	trigrams := appendTrigrams(make([]trigram, 0, len(words)+2), text)
	var ranges []domain.TextRange
	end, inRange := 0, false
	for i, word := range words {
		start := end + strings.Index(text[end:], word)
		end = start + len(word)
		isRepeated := repeated[trigrams[i]] || repeated[trigrams[i+1]] || repeated[trigrams[i+2]]
		switch {
		case isRepeated && inRange:
			ranges[len(ranges)-1].End = end
		case isRepeated:
			ranges = append(ranges, domain.TextRange{Start: start, End: end})
		}
		inRange = isRepeated
	}
	return ranges
}

func totalLength(ranges []domain.TextRange) int {
	length := 0
	for _, r := range ranges {
		length += r.End - r.Start
	}
	return length
}
