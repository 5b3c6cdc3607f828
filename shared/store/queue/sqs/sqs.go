// Package sqs is the queues on SQS. Receiving is left to Lambda.
package sqs

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"feedme/shared/store/queue"
)

// attemptTimeout gives up on a connection that died in silence, as one may while a Lambda is frozen.
const attemptTimeout = 5 * time.Second

// URLs locate a queue and its dead letters. A function has only those that it may use.
type URLs struct{ Live, Dead string }

// Queues implements queue.Queues.
type Queues struct {
	client *sqs.Client
	urls   map[queue.Name]URLs
}

var _ queue.Queues = (*Queues)(nil)

// New returns the queues at those URLs. It makes no request.
func New(config aws.Config, urls map[queue.Name]URLs) *Queues {
	client := sqs.NewFromConfig(config, func(o *sqs.Options) {
		if standard, ok := o.HTTPClient.(*awshttp.BuildableClient); ok {
			o.HTTPClient = standard.WithTimeout(attemptTimeout)
		}
	})
	return &Queues{client: client, urls: urls}
}
