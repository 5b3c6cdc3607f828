package duplicate

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/net/publicsuffix"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

var (
	// Labels such as "Update:" and "Resolved:" stay, because they announce something new.
	leadingLabel = regexp.MustCompile(`^(?:` +
		`(?:breaking news|breaking|exclusive|just in|watch|video|show hn|launch hn) ?(?::|[-–—|] )` +
		`|\[(?:breaking|exclusive|video|pdf)\]) ?`)
	trailingLabel = []string{"[pdf]", "[video]", "(pdf)", "(video)"}
	separators    = []string{" - ", " – ", " — ", " | ", " · ", " :: ", " » "}
)

// titleKey reduces a title to what nearly identical titles share, or to "" if unrelated
// sources could well choose the same title. host is that of the alert's link.
func titleKey(title, host string) string {
	title = text.Line(text.Fold(strings.ReplaceAll(title, "™", "")))
	title = strings.TrimPrefix(title, leadingLabel.FindString(title))
	title = withoutPublisher(title, host)
	for _, label := range trailingLabel {
		title = strings.TrimSuffix(title, label)
	}

	var key strings.Builder
	var size weight
	afterDigit := false
	for word := range strings.FieldsSeq(title) {
		word = bare(word)
		if word == "" || articles[word] {
			continue
		}
		// Words run together, so that "open source" is "open-source", but numbers stay apart.
		if afterDigit && isDigit(rune(word[0])) {
			key.WriteByte(' ')
		}
		key.WriteString(word)
		afterDigit = isDigit(rune(word[len(word)-1]))
		size.add(word)
	}
	if !size.distinctive() {
		return ""
	}
	return key.String()
}

// HasDistinctTitle reports whether an alert's title is specific enough that unrelated sources are unlikely to choose
// it too. "Weekly update" is not.
func HasDistinctTitle(alert domain.Alert) bool {
	return titleKey(alert.Title, parseLink(alert.URL).host) != ""
}

// bare drops a word's punctuation, except where it has a meaning: 1.2, -5, 5%, C#, C++, $5.
func bare(word string) string {
	if !strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return word // as most are
	}
	runes := []rune(word)
	kept := make([]rune, 0, len(runes))
	for i, r := range runes {
		beforeDigit := i+1 < len(runes) && isDigit(runes[i+1])
		switch {
		case r == '&':
			kept = append(kept, 'a', 'n', 'd')
		case strings.ContainsRune("`|®©", r), unicode.Is(unicode.Variation_Selector, r):
		case unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark, unicode.Symbol), r == '%', r == '#' && i > 0:
			kept = append(kept, r)
		case beforeDigit && i > 0 && isDigit(runes[i-1]), beforeDigit && i == 0 && (r == '-' || r == '.'):
			if unicode.Is(unicode.Dash, r) {
				r = '-'
			}
			kept = append(kept, r)
		}
	}
	return string(kept)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// withoutPublisher drops an ending such as " - The Verge". An ending may as well name a server or
// an environment, so it goes only if it is the linked site's name or reads like a publisher's.
func withoutPublisher(title, host string) string {
	at := -1
	ending := ""
	for _, separator := range separators {
		if i := strings.LastIndex(title, separator); i > at {
			at = i
			ending = title[i+len(separator):]
		}
	}
	words := strings.Fields(strings.TrimPrefix(ending, "the "))
	if len(words) == 0 || len(words) > 4 {
		return title
	}
	name := strings.Join(words, "")
	site, _ := publicsuffix.EffectiveTLDPlusOne(host) // "" for an address or a bare name
	site, _, _ = strings.Cut(site, ".")
	namesSite := name == site || "the"+name == site
	namesPublisher := publishers[name] || len(words) > 1 && mastheads[words[len(words)-1]]
	if host == "news.google.com" || namesSite || namesPublisher {
		return title[:at]
	}
	return title
}

// weight measures how much a title says.
type weight struct {
	words int
	// telling counts the words that are not commonplace.
	telling    int
	ideographs int
	// versioned says that a word is a version number or a CVE id.
	versioned bool
}

func (w *weight) add(word string) {
	var letters, digits, ideographs int
	for _, r := range word {
		switch {
		case isDigit(r):
			digits++
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			ideographs++
		case unicode.IsLetter(r):
			letters++
		}
	}
	w.ideographs += ideographs
	if letters+digits > 0 {
		w.words++
	}
	isVersion := digits > 1 && strings.Contains(word, ".")
	isCVE := strings.HasPrefix(word, "cve") && digits > 7
	if isVersion || isCVE {
		w.versioned = true
	}
	isWord := letters > 1 && (digits == 0 || letters > 2)
	if isWord && !commonplace[word] && !commonplace[strings.TrimSuffix(word, "s")] {
		w.telling++
	}
}

func (w weight) distinctive() bool {
	// About three characters make a word in the scripts without spaces.
	words := w.words + w.ideographs/3
	telling := w.telling + w.ideographs/3
	return telling >= 3 && words >= 4 ||
		telling >= 2 && words >= 5 ||
		telling >= 1 && words >= 3 && w.versioned
}
