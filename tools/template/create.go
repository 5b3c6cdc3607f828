package template

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	secrettypes "github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
)

// LocalToken is the operator's token in a local run. events/api.json carries it.
const LocalToken = "local-operator-token"

const (
	region  = "us-east-1"
	account = "123456789012" // moto's
)

// LocalConfig reaches the services at endpoint as the given caller. It reads none of the machine's credentials.
func LocalConfig(endpoint, caller string) aws.Config {
	return aws.Config{Region: region, BaseEndpoint: &endpoint, Credentials: credentials.NewStaticCredentialsProvider(caller, "local", "")}
}

// Create makes the table, the queues and the secret at endpoint, under names that start with prefix.
// Those that exist already keep their contents.
func (t *Template) Create(ctx context.Context, endpoint, prefix string) error {
	config := LocalConfig(endpoint, "local")
	for _, kind := range []struct {
		name   string
		create func(ctx context.Context, config aws.Config, id, prefix string) error
	}{
		{"AWS::DynamoDB::Table", t.createTable}, {"AWS::SQS::Queue", t.createQueue}, {"AWS::SecretsManager::Secret", t.createSecret},
	} {
		for _, id := range t.OfType(kind.name) {
			if err := kind.create(ctx, config, id, prefix); err != nil {
				return fmt.Errorf("create %s: %w", id, err)
			}
		}
	}
	return nil
}

func (t *Template) createTable(ctx context.Context, config aws.Config, id, prefix string) error {
	var in dynamodb.CreateTableInput // CloudFormation names the keys and the billing mode as the API does
	if err := t.Properties(id, &in); err != nil {
		return err
	}
	t.values[id], in.TableName = prefix+id, new(prefix+id)
	_, err := dynamodb.NewFromConfig(config).CreateTable(ctx, &in)
	if _, exists := errors.AsType[*dynamotypes.ResourceInUseException](err); exists {
		return nil
	}
	return err
}

type queueProperties struct {
	FifoQueue                                 bool
	MessageRetentionPeriod, VisibilityTimeout int
	RedrivePolicy                             *struct {
		Target      string `json:"deadLetterTargetArn"`
		MaxReceives int    `json:"maxReceiveCount"`
	}
}

func (t *Template) createQueue(ctx context.Context, config aws.Config, id, prefix string) error {
	if _, created := t.values[id]; created {
		return nil
	}
	var q queueProperties
	if err := t.Properties(id, &q); err != nil {
		return err
	}
	name, attributes := prefix+id, map[string]string{"MessageRetentionPeriod": strconv.Itoa(q.MessageRetentionPeriod)}
	if q.FifoQueue {
		name, attributes["FifoQueue"] = name+".fifo", "true"
	}
	if redrive := q.RedrivePolicy; redrive != nil {
		for _, dead := range t.OfType("AWS::SQS::Queue") {
			if redrive.Target == dead+".Arn" { // not created yet
				if err := t.createQueue(ctx, config, dead, prefix); err != nil {
					return err
				}
			}
		}
		redrive.Target = t.value(redrive.Target)
		policy, _ := json.Marshal(redrive)
		attributes["RedrivePolicy"], attributes["VisibilityTimeout"] = string(policy), strconv.Itoa(q.VisibilityTimeout)
	}
	out, err := sqs.NewFromConfig(config).CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: &name, Attributes: attributes})
	if err == nil {
		t.values[id], t.values[id+".Arn"] = *out.QueueUrl, ARN("sqs", name)
	}
	return err
}

func (t *Template) createSecret(ctx context.Context, config aws.Config, id, prefix string) error {
	client, name := secretsmanager.NewFromConfig(config), prefix+id
	_, err := client.CreateSecret(ctx, &secretsmanager.CreateSecretInput{Name: &name, SecretString: new(LocalToken)})
	if _, exists := errors.AsType[*secrettypes.ResourceExistsException](err); err != nil && !exists {
		return err
	}
	out, err := client.DescribeSecret(ctx, &secretsmanager.DescribeSecretInput{SecretId: &name})
	if err == nil {
		t.values[id] = *out.ARN
	}
	return err
}

// ARN names a resource of the local services.
func ARN(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, region, account, resource)
}
