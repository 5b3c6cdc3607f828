package story

import (
	"slices"
	"strings"

	"feedme/shared/domain"
	"feedme/shared/internal/text"
)

// turns are the steps by which news commonly moves on. A sentence vector hardly tells a trial's opening from its
// verdict, since both name the same people and the same crime. Each turn has its words in English, German, French,
// Spanish and Polish, without accents. A * stands for any ending.
var turns = wordLists(
	`arrest* detained custody festgenommen festnahme verhaftet arrete* interpelle* detenid* aresztowan* zatrzyman*`,
	`charged indict* anklage angeklagt inculpe* imputad* zarzuty oskarzon*`,
	`verdict guilty convicted acquit* sentenced jailed urteil verurteilt schuldig freispruch freigesprochen
		condamne* coupable veredicto condenad* culpable absuelt* wyrok skazan* uniewinnion*`,
	`sues sued lawsuit verklagt klage plainte pozew pozywa`,
	`settles settlement`,
	`dies died dead death* kill* deadly fatal* obituary tot tote* tod stirbt sterben gestorben getotet mort morte* morts
		deces tue tues muere* muert* fallec* zmarl* smierc* zgine* zginal zyje`,
	`resign* quits sack* fired ousted rucktritt entlass* trennt demission* limoge* dimit* dimision destitu* dymisj* zwolnion*`,
	`rescued freed gerettet befreit freigelassen sauve* libere* rescatad* liberad* uratowan* uwolnion*`,
	`wins won win beat* defeat* victory thrash* gewinnt gewonnen sieg* besiegt gagne* remporte* victoire gana* vence
		victoria wygr* pokonal* zwyciest*`,
	`approv* passes passed ratif* genehmigt billigt verabschiedet beschlossen approuve* adopte* aprueba* aprobad* zatwierdz*`,
	`reject* blocks vetoes overturn* abgelehnt lehnt kippt rejet* rechaz* odrzuc* weto`,
	`cancel* postpone* scraps scrapped abandon* abgesagt verschoben annule* aplaza* odwolan*`,
	`resume* reopen* restored lifted wiederhergestellt aufgehoben reprend retabli* reanud* restablec* wznowi* przywroc*`,
	`ceasefire truce waffenruhe waffenstillstand treve tregua rozejm*`,
	`recalls recall ruckruf rappel*`,
)

func wordLists(lists ...string) (split [][]string) {
	for _, list := range lists {
		split = append(split, strings.Fields(text.Fold(list)))
	}
	return split
}

// takesTurn reports whether a later alert's title tells of a turn that an earlier alert does not mention.
func takesTurn(earlier, later domain.Alert) bool {
	known := text.Words(earlier.Title + " " + earlier.Summary)
	announced := titleWords(later)
	return slices.ContainsFunc(turns, func(turn []string) bool {
		return mentions(announced, turn) && !mentions(known, turn)
	})
}

func mentions(words, turn []string) bool {
	return slices.ContainsFunc(turn, func(pattern string) bool {
		start, anyEnding := strings.CutSuffix(pattern, "*")
		return slices.ContainsFunc(words, func(word string) bool {
			return word == pattern || anyEnding && strings.HasPrefix(word, start)
		})
	})
}
