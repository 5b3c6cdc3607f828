package examples

import "feedme/shared/domain"

// Of makes an example of a tidied alert. It has the id that the same entry would get from a file.
func Of(alert domain.Alert) domain.Example {
	return domain.Example{
		ID:      identify(alert.Title, alert.Summary),
		Title:   alert.Title,
		Summary: alert.Summary,
		URL:     alert.URL,
	}
}
