// Command api is the Lambda function that serves the HTTP API and the pages.
package main

import (
	"context"
	"net/http"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"feedme/shared/host"
	"feedme/shared/host/onlambda"
)

func main() {
	onlambda.Start(func(env onlambda.Env) onlambda.RequestHandler {
		secrets := secretsmanager.NewFromConfig(env.AWS)
		operatorToken := func(ctx context.Context) (string, error) {
			out, err := secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: aws.String(os.Getenv("FEEDME_SECRET"))})
			if err != nil {
				return "", err
			}
			return aws.ToString(out.SecretString), nil
		}
		return onlambda.Requests(onlambda.WithSecret(env.Log, operatorToken, func(token string) http.Handler {
			return host.New(host.Config{
				Table: env.Table, Queues: env.Queues, Now: time.Now, Log: env.Log,
				BaseURL: env.BaseURL, AllowPrivate: env.AllowPrivate, OperatorToken: token,
			}).Handler
		}))
	})
}
