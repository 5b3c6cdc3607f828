package examples

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"feedme/shared/source/markup"
)

var (
	// latexAccent matches \"o, \"{o}, \c{c}, \c c and \'{\i}.
	latexAccent = regexp.MustCompile("\\\\(?:([\"'`^~=.])\\s*\\{?|([cvuHkrdb])(?:\\s*\\{|\\s+))(\\\\[ij]\\b|[A-Za-z])")
	// latexToken matches a command with the space after it, an escaped character, or a sign that only lays out.
	latexToken = regexp.MustCompile(`\\([A-Za-z]+)(\s*\{?)|\\.|[{}~$]`)

	// latexAside matches a command with an argument that is not part of the text, such as a colour or a citation's key.
	latexAside = regexp.MustCompile(`\\(?:textcolor|color|colorbox|href|texorpdfstring|foreignlanguage|selectlanguage|` +
		`cite[a-z]*|ref|label|index|footnote|thanks|noopsort|[hv]space|[hv]?phantom|raisebox|fontfamily|begin|end)` +
		`\*?(?:\[[^\]]*\])?\{(?:[^{}]|\{[^{}]*\})*\}|\\(?:kern|hskip)\s*-?[\d.]+\s*[a-z]{2}`)

	// escapedLaTeX restores the commands in a title that Zotero took for plain text, and so escaped.
	escapedLaTeX   = strings.NewReplacer(`{\textbackslash}`, `\`, `\{`, "{", `\}`, "}", `\$`, "$")
	escapedCommand = regexp.MustCompile(`\{\\textbackslash\}[A-Za-z]{2}`)

	latexPunctuation = strings.NewReplacer("---", "—", "--", "–", "``", "“", "''", "”", "$_", "$", "$^", "$")
)

var combiningMarks = map[string]string{
	"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307",
	`"`: "\u0308", "r": "\u030A", "H": "\u030B", "v": "\u030C", "c": "\u0327", "k": "\u0328",
	"d": "\u0323", "b": "\u0331",
}

// latexSymbols are the commands that stand for text. Any other is dropped, and its argument stays.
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
	"zeta": "ζ", "eta": "η", "theta": "θ", "iota": "ι", "nu": "ν", "xi": "ξ", "rho": "ρ", "upsilon": "υ", "phi": "φ",
	"chi": "χ", "psi": "ψ", "ell": "ℓ", "le": "≤", "ge": "≥", "approx": "≈", "infty": "∞", "to": "→", "rightarrow": "→",
	"textdegree": "°", "textregistered": "®", "texttrademark": "™", "textdollar": "$", "mathplus": "+",
	"textampersand": "&", "textpercent": "%", "slash": "/", "hyphen": "-", "BibTeX": "BibTeX",
	"quad": " ", "qquad": " ", "newline": " ", "linebreak": " ", "space": " ", "par": " ",
}

// latexOperators are the commands that print their own name.
var latexOperators = strings.Fields("log ln exp sin cos tan min max lim sup inf det dim gcd mod")

// latexSymbol also knows a Greek letter as \Delta, \varphi, \upmu and \textalpha.
func latexSymbol(name string) (string, bool) {
	for _, prefix := range []string{"", "var", "up", "text"} {
		base, prefixed := strings.CutPrefix(name, prefix)
		if !prefixed {
			continue
		}
		if symbol, known := latexSymbols[base]; known {
			return symbol, true
		}
		if symbol, known := latexSymbols[strings.ToLower(base)]; known {
			return strings.ToUpper(symbol), true
		}
	}
	return "", false
}

// plainLaTeX returns the words of a BibTeX value. Some publishers put HTML in there too.
func plainLaTeX(source string) string {
	if escapedCommand.MatchString(source) {
		source = escapedLaTeX.Replace(source)
	}
	source = latexAside.ReplaceAllString(source, "")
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
	return strings.Join(strings.Fields(markup.Loose(norm.NFC.String(plain))), " ")
}

func plainToken(token string) string {
	switch token {
	case "{", "}", "$", `\-`, `\/`, `\(`, `\)`, `\[`, `\]`, `\!`, `\@`:
		return ""
	case "~", `\\`, `\,`, `\;`, `\:`:
		return " "
	}
	command := latexToken.FindStringSubmatch(token)
	name, after := command[1], command[2]
	if name == "" {
		return token[1:] // such as \& and \%
	}
	if symbol, known := latexSymbol(name); known {
		return symbol
	}
	if slices.Contains(latexOperators, name) {
		return name + " "
	}
	if strings.HasSuffix(after, "{") {
		return "" // such as \emph{…}, whose argument is the text
	}
	return after // such as \itshape, which may stand between two words
}
