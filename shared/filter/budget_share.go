package filter

import (
	"feedme/shared/domain"
	"feedme/shared/filter/taste"
)

// missingVectorShare is the share of the budget for an alert whose sentence vector did not come in time. The
// threshold was set for alerts that have one, so the doubt goes in its favour.
const missingVectorShare = 0.5

// A doubt is a reason for an alert to get less than the whole budget.
type doubt int

const (
	noDoubt doubt = iota
	unfamiliar
	nearALike
)

// BudgetShare is the share of the miss budget that applies to an assessed alert: none near something that the user
// liked, and less, the less the model knows of its kind.
func BudgetShare(model domain.UserModel, item *Item, a *domain.Assessment) float64 {
	share, _ := budgetShare(model, item, a)
	return share
}

// budgetShare also says why the share is under 1, should it be.
func budgetShare(model domain.UserModel, item *Item, a *domain.Assessment) (float64, doubt) {
	share, why := shareByText(model, item)
	// The doubts are about the text, so they count for less once teammates have read the alert and spoken against it.
	if unpack(a)[formPeers] < 0 {
		share = 1 - (1-share)*textShare(a.Peers)
	}
	return share, why
}

func shareByText(model domain.UserModel, item *Item) (float64, doubt) {
	if model.Taste == nil || !item.document().HasText() {
		return 1, noDoubt
	}
	standing := taste.StandingOf(model.Taste, item.document())
	if standing.Sheltered {
		return 0, nearALike
	}
	share := standing.Familiarity
	if usesMeaning(model) && item.document().Vector == nil {
		share *= missingVectorShare
	}
	return share, unfamiliar
}
