package wire

// Several picks some of a user's subscriptions: by their ids, or all that have a topic.
type Several struct {
	IDs   []string `json:"ids,omitempty"`
	Topic string   `json:"topic,omitempty" maxLength:"100" doc:"In place of ids."`
}

// SeveralChange makes the same change to several subscriptions.
type SeveralChange struct {
	Several
	Change       SubscriptionChange `json:"change,omitzero" required:"false" doc:"Without what is one feed's own, such as a title. Inboxes skip what is about polling."`
	AddTopics    []string           `json:"add_topics,omitempty" doc:"Each subscription keeps its other topics."`
	RemoveTopics []string           `json:"remove_topics,omitempty"`
}

// Affected lists the subscriptions that a request changed, as they now are, or removed.
type Affected struct {
	Subscriptions []Subscription `json:"subscriptions" nullable:"false"`
}
