package ingest

import (
	"context"
	"net/http"
	"time"

	"feedme/shared/domain"
	"feedme/shared/internal/outbound"
)

// confirmTimeout is within the 15 seconds that SNS waits for an answer.
const confirmTimeout = 10 * time.Second

// ConfirmSNS visits the address that confirms an inbox's subscription to an SNS topic. Package inbound has
// checked that it is SNS's own, so no redirect is followed from there.
func (s *Step) ConfirmSNS(ctx context.Context, address string) error {
	const again = "; request the confirmation again in SNS"
	ctx, cancel := context.WithTimeout(ctx, confirmTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return domain.ErrInvalid.Errorf("SubscribeURL is not an address")
	}
	client := *s.Client
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := client.Do(request)
	if err != nil {
		return domain.ErrInvalid.Errorf("the subscription could not be confirmed: %s"+again, outbound.Cause(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return domain.ErrInvalid.Errorf("SNS answered %d to the confirmation"+again, response.StatusCode)
	}
	return nil
}
