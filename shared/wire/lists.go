package wire

// List is a user's named list of words or phrases. A rule reads it as lists.NAME.
type List struct {
	Name  string   `json:"name"`
	Size  int      `json:"size"`
	Items []string `json:"items,omitempty" doc:"Left out when all the lists are listed."`
}

// ListItems replaces a list's items.
type ListItems struct {
	Items []string `json:"items" doc:"Blank and repeated ones are dropped."`
}
