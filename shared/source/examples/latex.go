package examples

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"feedme/shared/source/markup"
)

var (
	// latexAccent matches \"o, \"{o}, \c{c}, \c c and \'{\i}.
	latexAccent = regexp.MustCompile("\\\\(?:([\"'`^~=.])\\s*\\{?|([cvuHkr])(?:\\s*\\{|\\s+))(\\\\[ij]\\b|[A-Za-z])")
	// latexToken matches a command with the space after it, an escaped character, or a sign that only lays out.
	latexToken = regexp.MustCompile(`\\([A-Za-z]+)(\s*\{?)|\\.|[{}~$]`)

	latexPunctuation = strings.NewReplacer("---", "—", "--", "–", "``", "“", "''", "”")
)

var combiningMarks = map[string]string{
	"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307",
	`"`: "\u0308", "r": "\u030A", "H": "\u030B", "v": "\u030C", "c": "\u0327", "k": "\u0328",
}

// latexSymbols are the commands that stand for text, or for nothing.
var latexSymbols = map[string]string{
	"ss": "ß", "o": "ø", "O": "Ø", "l": "ł", "L": "Ł", "aa": "å", "AA": "Å", "ae": "æ", "AE": "Æ", "oe": "œ",
	"OE": "Œ", "i": "ı",
	"alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "kappa": "κ", "lambda": "λ", "mu": "μ",
	"pi": "π", "sigma": "σ", "tau": "τ", "omega": "ω",
	"times": "×", "pm": "±", "leq": "≤", "geq": "≥", "sim": "~", "ldots": "…", "dots": "…",
	"textless": "<", "textgreater": ">", "textendash": "–", "textemdash": "—", "textquoteleft": "‘",
	"textquoteright": "’", "textquotesingle": "'", "textquotedblleft": "“", "textquotedblright": "”",
	"textbackslash": `\`, "textasciitilde": "~", "textunderscore": "_", "textbar": "|",
	"LaTeX": "LaTeX", "TeX": "TeX",
	"em": "", "it": "", "bf": "", "rm": "", "sc": "", "tt": "", "itshape": "", "bfseries": "", "relax": "",
}

// plainLaTeX returns the words of a BibTeX value. Some publishers put HTML in there too.
func plainLaTeX(source string) string {
	source = latexAccent.ReplaceAllStringFunc(source, func(accented string) string {
		parts := latexAccent.FindStringSubmatch(accented)
		return strings.TrimPrefix(parts[3], `\`) + combiningMarks[parts[1]+parts[2]]
	})
	// Formulas have a dollar sign at each end. An odd one is money, which some programs do not escape.
	hasFormulas := (strings.Count(source, "$")-strings.Count(source, `\$`))%2 == 0
	plain := latexToken.ReplaceAllStringFunc(latexPunctuation.Replace(source), func(token string) string {
		if token == "$" && !hasFormulas {
			return token
		}
		return plainToken(token)
	})
	return markup.Loose(norm.NFC.String(plain))
}

func plainToken(token string) string {
	switch token {
	case "{", "}", "$", `\-`, `\/`, `\(`, `\)`:
		return ""
	case "~", `\\`, `\,`, `\;`:
		return " "
	}
	command := latexToken.FindStringSubmatch(token)
	name, after := command[1], command[2]
	if name == "" {
		return token[1:] // such as \& and \%
	}
	if symbol, known := latexSymbols[name]; known {
		return symbol
	}
	if strings.HasSuffix(after, "{") {
		return "" // such as \emph{…}, whose argument is the text
	}
	return name + after // such as \log
}
