package domain

import "time"

// MaxVoters is how many voters one rating can have. They are all part of its record.
const MaxVoters = 1000

// Actor is who acts for a user in one request, such as the manager of a channel. The zero value is the user
// themselves. For a channel it stands for anyone who posts to one of its links without a cookie.
type Actor struct {
	Kind ActorKind
	ID   string
	// Name is a person's, for the audit log.
	Name string
	// Guest is set on a teammate who may read an open channel's history and vote there, but does not manage it.
	Guest bool
}

// ActorKind says what an Actor's ID names.
type ActorKind string

// The kinds of actor. They are part of each stored voter's hash.
const (
	PersonActor  ActorKind = "person"
	BrowserActor ActorKind = "browser"
	SlackActor   ActorKind = "slack"
	// OperatorActor changes users, and never votes.
	OperatorActor ActorKind = "operator"
)

// Voter is a hash that stands for an Actor in one rating.
type Voter string

// Self is the voter of the zero Actor.
const Self Voter = ""

// Voter returns who votes when the user's Actor rates an alert. It differs from alert to alert, so that the stored
// votes do not add up to a profile of anyone.
func (u User) Voter(alert string) Voter {
	if u.Actor.Kind == "" {
		return Self
	}
	return Voter(HashID(12, u.Team, u.ID, alert, string(u.Actor.Kind), u.Actor.ID))
}

// Vote is one voter's latest thumb. A withdrawn one is kept for its time, by which an older thumb that arrives late
// is ignored.
type Vote struct {
	Thumb Thumb     `cbor:"1,keyasint"`
	At    time.Time `cbor:"2,keyasint"`
}

// Votes are the thumbs that make up one rating.
type Votes map[Voter]Vote

// VoteCount shows the votes on an alert to one voter.
type VoteCount struct {
	Up   int   `json:"up"`
	Down int   `json:"down"`
	Own  Thumb `json:"own,omitempty" doc:"The thumb of whoever asks."`
}

// AllVotes returns the rating's votes. A thumb that was given before anyone else voted is the vote of Self.
func (r Rating) AllVotes() Votes {
	if r.Votes != nil || r.Implicit || r.At.IsZero() {
		return r.Votes
	}
	return Votes{Self: {Thumb: r.Thumb, At: r.At}}
}

// Count counts the votes on one of a user's alerts. If the user is a person, it counts only other people's.
func (v Votes) Count(user User) VoteCount {
	var count VoteCount
	for voter, vote := range v {
		switch {
		case voter == Self && !user.Channel:
		case vote.Thumb == Up:
			count.Up++
		case vote.Thumb == Down:
			count.Down++
		}
	}
	return count
}

// Outcome is the rating that the votes give: a person's own thumb, or else the majority's. A tie is a like, because
// a miss does more harm than one alert too many.
func (v Votes) Outcome(user User) Thumb {
	own := v[Self].Thumb
	count := v.Count(user)
	switch {
	case own != Withdrawn && !user.Channel:
		return own
	case count.Down > count.Up:
		return Down
	case count.Up > 0:
		return Up
	}
	return Withdrawn
}

// ShownVotes returns the count for a history item, or nil if it has no votes but the person's own.
func (r Rating) ShownVotes(user User) *VoteCount {
	votes := r.AllVotes()
	count := votes.Count(user)
	if count.Up+count.Down == 0 {
		return nil
	}
	count.Own = votes[user.Voter(r.Alert.ID)].Thumb
	return &count
}

// OwnThumb is the thumb that whoever is shown the item gave it, as opposed to an open or the votes of others.
func (item Item) OwnThumb() Thumb {
	switch {
	case item.Votes != nil:
		return item.Votes.Own
	case item.Implicit:
		return Withdrawn
	}
	return item.Rating
}

// AsActor returns a person as the Actor for a channel, or for another person.
func (u User) AsActor() Actor { return Actor{Kind: PersonActor, ID: u.ID, Name: u.Name} }
