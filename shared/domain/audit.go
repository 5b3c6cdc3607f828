package domain

import "time"

// AuditLife is how long a team's audit log keeps an event.
const AuditLife = 400 * 24 * time.Hour

// Event is one line of a team's audit log. It has names as they were then, since it outlives those whom it names.
type Event struct {
	ID string    `json:"id" cbor:"id"`
	At time.Time `json:"time" cbor:"at"`
	// Actor is the name of the person who acted, and Operator is set if the operator did. With neither, FeedMe did.
	Actor    string `json:"actor,omitempty" cbor:"actor,omitempty" doc:"The name of the person who did it, if a person did."`
	Operator bool   `json:"operator,omitempty" cbor:"operator,omitempty" doc:"The operator did it."`
	Action   Action `json:"action" cbor:"action"`
	// Subject is the name of the person or channel that it was done to.
	Subject string `json:"subject" cbor:"subject" doc:"The person or shared channel that it was done to."`
	// Text says what was done, as a sentence that lacks only the actor, such as "made Ada an admin".
	Text string `json:"text" cbor:"text" doc:"What the actor did, in words."`
}

// Who returns the subject of the event's Text.
func (e Event) Who() string {
	switch {
	case e.Operator:
		return "The operator"
	case e.Actor == "":
		return "FeedMe"
	}
	return e.Actor
}

// Action names a kind of Event for programs.
type Action string

// The actions.
const (
	UserInvited        Action = "user.invited"
	UserAdded          Action = "user.added"
	UserJoined         Action = "user.joined"
	UserLinked         Action = "user.linked"
	UserRenamed        Action = "user.renamed"
	UserPromoted       Action = "user.promoted"
	UserDemoted        Action = "user.demoted"
	UserRemoved        Action = "user.removed"
	SignInLinkMade     Action = "user.signin_link"
	ChannelOpened      Action = "channel.opened"
	ChannelClosed      Action = "channel.closed"
	ManagerAdded       Action = "manager.added"
	ManagerRemoved     Action = "manager.removed"
	RuleAdded          Action = "rule.added"
	RuleChanged        Action = "rule.changed"
	RuleDeleted        Action = "rule.deleted"
	RulesReordered     Action = "rule.moved"
	ListAdded          Action = "list.added"
	ListDeleted        Action = "list.deleted"
	ListChanged        Action = "list.changed"
	DestinationAdded   Action = "destination.added"
	DestinationChanged Action = "destination.changed"
	DestinationDeleted Action = "destination.deleted"
	RouteChanged       Action = "route.changed"
)
