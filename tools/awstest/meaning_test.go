//go:build aws

package awstest

import (
	"net/http"
	"strings"

	"feedme/shared/client"
	"feedme/shared/domain"
	"feedme/shared/wire"
)

// sentenceModel scores two alerts that share no word with any that was rated, so only the layer can order them.
func sentenceModel(s *stack) {
	reader := s.user("vet")
	inbox := call[wire.Inbox](s, reader.Token, http.MethodPost, "/v1/inboxes", wire.Named{Name: "Reading"})
	call[client.None](s, reader.Token, http.MethodPost, "/v1/subscriptions", wire.NewSubscription{Source: inbox.ID})
	receive := func(titles ...string) []domain.Item {
		alerts := make([]wire.PushedAlert, len(titles))
		for i, title := range titles {
			alerts[i].Title = title
		}
		call[client.None](s, inbox.Token, http.MethodPost, "/v1/inboxes/"+inbox.ID+"/alerts", alerts)
		s.drain()
		return s.history(reader)[:len(titles)]
	}

	rated := receive("Pet cats need vaccines", "Pet dogs get sick", "Stock market prices fall", "Stock traders buy shares")
	for _, item := range rated {
		rating := wire.NewRating{Rating: domain.Down}
		if strings.HasPrefix(item.Title, "Pet") {
			rating.Rating = domain.Up
		}
		call[client.None](s, reader.Token, http.MethodPut, "/v1/alerts/"+item.ID+"/rating", rating)
	}
	s.drain()

	const animals, money = "Veterinarians treat ailing kittens", "Investors sell equities"
	scores := map[string]float32{}
	for _, item := range receive(animals, money) {
		scores[item.Title] = *item.Score
	}
	state := call[struct{ Meaning string }](s, reader.Token, http.MethodGet, "/v1/model", nil).Meaning
	if state != "ready" || scores[animals] < scores[money]+0.05 {
		s.Errorf("the model is %s, and the scores are %v", state, scores)
	}
}
