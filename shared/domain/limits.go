package domain

// The stated limits. docs/limits.md lists them for users.
const (
	MaxUsers         = 200  // in a team
	MaxSubscriptions = 2000 // per user
	MaxRules         = 200  // per user
	MaxRuleBytes     = 1000
	MaxLists         = 20 // per user
	MaxListItems     = 5000
	MaxListItemBytes = 200
	MaxListBytes     = 256 << 10
	MaxDestinations  = 20 // per user
	MaxMissBudget    = 0.5
	MaxURLBytes      = 2048
	MaxFeedBytes     = 20 << 20 // after decompression
	MaxFeedEntries   = 5000
	MaxTextBytes     = 64 << 10 // of one alert, as rules read it
	MaxPushBytes     = 1 << 20
	MaxWebhookBytes  = 5 << 20 // from Alertmanager, Grafana or GitHub, which cannot split a request
	MaxPushAlerts    = 500
	MaxOPMLBytes     = 5 << 20
)
