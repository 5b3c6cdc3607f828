package advisory

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// highestScore returns the highest CVSS score that a text states.
func highestScore(content string) (highest float64, stated bool) {
	const word = "CVSS"
	const reachBefore, reachAfter = 40, 250 // bytes; a vector of version 4 can take 180
	for _, at := range mentions(content, word) {
		score, ok := scoreAfter(content[at+len(word) : min(len(content), at+reachAfter)])
		if !ok {
			score, ok = scoreBefore(content[max(0, at-reachBefore):at])
		}
		if ok {
			highest = max(highest, score)
			stated = true
		}
	}
	return highest, stated
}

var (
	// token is a vector such as /AV:N/AC:L/PR:N, a number, a word or a sign.
	token = regexp.MustCompile(`^\s*(?:((?:/?[A-Za-z]{1,3}:[A-Za-z]{1,5}){3,})|(\d+(?:[.,](?:\d+|x))*%?)|(\pL+)|(\S))`)

	scoreWords = `scores?|wert|puntuación|puntaje|punteggio|pontuação|оценка|スコア|基本値|评分|評分|점수`
	// linkingWord is what may stand between "CVSS" and its score. After any other word, a number is something else.
	linkingWord = regexp.MustCompile(`^(?i)(?:` + scoreWords + `|b|bt|be|bte|base|basis|temporal|overall|vector|` +
		`string|rating|rated|severity|max|maximum|highest|critical|high|medium|low|` +
		`of|is|at|up|to|with|a|von|de|di|van|は|が|为|基础)+$`)
	scoreWord   = regexp.MustCompile(`(?i)` + scoreWords)
	versionWord = regexp.MustCompile(`^(?i)(?:v|ver|version)$`)

	// versions could be scores too. They count as such once the version is known, or after the word "score".
	versions = strings.Fields("2 3 4 2.0 3.0 3.1 4.0 3.x 30 31 40")
)

// scoreAfter reads what follows "CVSS": " 9,8", "-BT: 9.3", " v3.1 base score of 7.5", or a vector and then a score.
func scoreAfter(rest string) (float64, bool) {
	var hasVersion, calledScore, versionIsNext bool
	for {
		parts := token.FindStringSubmatch(rest)
		if parts == nil {
			return 0, false
		}
		rest = rest[len(parts[0]):]
		vector := parts[1]
		number := strings.ReplaceAll(parts[2], ",", ".")
		word := parts[3]
		sign := parts[4]
		switch {
		case vector != "":
			hasVersion = true
		case number != "" && (versionIsNext || !hasVersion && !calledScore && slices.Contains(versions, number)):
			hasVersion = true
			versionIsNext = false
		case number != "":
			return parseScore(number)
		case versionWord.MatchString(word):
			versionIsNext = true
		case linkingWord.MatchString(word):
			calledScore = calledScore || scoreWord.MatchString(word)
		case strings.ContainsAny(sign, `:：=()（）[]-–—_|*"`), sign == "," && hasVersion:
		default:
			return 0, false
		}
	}
}

// leadingScore matches the start of "9.8 (CVSS)", "9.8/10 on the CVSS scale" and "9.8 CRITICAL CVSS:3.1/AV:N".
var leadingScore = regexp.MustCompile(`(?i)(?:^|[\s(\[:])(\d{1,2}[.,]\d)(?: ?/ ?10| out of 10)?` +
	`(?:[ (\[)\]\-–]|critical|high|medium|low|on the|vector:)+$`)

func scoreBefore(before string) (float64, bool) {
	parts := leadingScore.FindStringSubmatch(before)
	if parts == nil || slices.Contains(versions, parts[1]) {
		return 0, false
	}
	return parseScore(strings.ReplaceAll(parts[1], ",", "."))
}

func parseScore(number string) (float64, bool) {
	score, err := strconv.ParseFloat(number, 64)
	return score, err == nil && score <= 10
}
