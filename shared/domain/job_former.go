package domain

// Training is a job of the train queue as formats 1 and 2 wrote it, with flags that choose the kind of work. Such
// jobs may still be in a table, a backup or a queue. A rating that is given during a migration is queued as one too.
type Training struct {
	Team       string        `json:"team" cbor:"team"`
	User       string        `json:"user" cbor:"user"`
	Thumb      *ThumbRequest `json:"thumb,omitempty" cbor:"thumb,omitempty"`
	Rated      string        `json:"rated,omitempty" cbor:"rated,omitempty"`
	Liked      string        `json:"liked,omitempty" cbor:"liked,omitempty"`
	Refit      bool          `json:"refit,omitempty" cbor:"refit,omitempty"`
	Forget     bool          `json:"forget,omitempty" cbor:"forget,omitempty"`
	ForgetTeam bool          `json:"forget_team,omitempty" cbor:"forget_team,omitempty"`
	Index      bool          `json:"index,omitempty" cbor:"index,omitempty"`
}

// Current returns a job in the present format. One that has that format already is returned as it is.
func (j Job) Current() Job {
	old := j.Training
	j.Training = nil
	switch {
	case old == nil:
	case old.Forget:
		j.UserErasure = &UserErasure{Team: old.Team, User: old.User}
	case old.ForgetTeam:
		j.TeamErasure = &TeamErasure{Team: old.Team}
	case old.Index:
		j.Indexing = &Indexing{Team: old.Team, User: old.User}
	case old.Thumb != nil:
		j.Rating = &QueuedRating{Team: old.Team, User: old.User, Request: *old.Thumb}
	case old.Liked != "":
		j.FollowUp = &FollowUp{Team: old.Team, User: old.User, Alert: old.Liked, Liked: true}
	case old.Rated != "":
		j.FollowUp = &FollowUp{Team: old.Team, User: old.User, Alert: old.Rated}
	default:
		j.Refit = &Refit{Team: old.Team, User: old.User, Full: old.Refit}
	}
	return j
}
