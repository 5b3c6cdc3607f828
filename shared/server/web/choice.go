package web

// choice is one option of a menu, or one of a set of radio buttons.
type choice struct{ Value, Label, Hint string }

// labelOf returns the label of a value, or the value itself if it is not among the choices.
func labelOf(choices []choice, value string) string {
	for _, c := range choices {
		if c.Value == value {
			return c.Label
		}
	}
	return value
}
