package notify

import "feedme/shared/domain"

// desktop leaves each Message, as JSON, for `feedme monitor` to collect.
var desktop = Kind{
	Name:      domain.Desktop,
	Label:     "Desktop",
	Help:      "Run feedme monitor on your computer, and alerts appear as notifications.",
	Collected: true,
}
