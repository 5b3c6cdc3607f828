package template

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strconv"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	dynamotypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"feedme/shared/host/onlambda"
)

// LocalToken is the operator's token in a local run. events/api.json carries it.
const LocalToken = "local-operator-token"

const (
	region  = "us-east-1"
	account = "123456789012" // moto's
)

// LocalConfig reaches the services at endpoint as the given caller. It reads none of the machine's credentials.
func LocalConfig(endpoint, caller string) aws.Config {
	keys := credentials.NewStaticCredentialsProvider(caller, "local", "")
	return aws.Config{Region: region, BaseEndpoint: &endpoint, Credentials: keys}
}

// Create makes the table and the queues at endpoint, under names that start with prefix, and stores the
// operator's token. Those that exist already keep their contents.
func (t *Template) Create(ctx context.Context, endpoint, prefix string) error {
	config := LocalConfig(endpoint, "local")
	for _, id := range t.OfType("AWS::DynamoDB::Table") {
		if err := t.createTable(ctx, config, id, prefix); err != nil {
			return fmt.Errorf("creating %s: %w", id, err)
		}
	}
	for _, id := range t.OfType("AWS::SQS::Queue") {
		if err := t.createQueue(ctx, config, id, prefix); err != nil {
			return fmt.Errorf("creating %s: %w", id, err)
		}
	}
	if err := t.storeToken(ctx, config); err != nil {
		return fmt.Errorf("storing the operator's token: %w", err)
	}
	return nil
}

func (t *Template) createTable(ctx context.Context, config aws.Config, id, prefix string) error {
	var in dynamodb.CreateTableInput // CloudFormation names the keys and the billing mode as the API does
	if err := t.Properties(id, &in); err != nil {
		return err
	}
	t.values[id] = prefix + id
	in.TableName = new(prefix + id)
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
	name := prefix + id
	attributes := map[string]string{"MessageRetentionPeriod": strconv.Itoa(q.MessageRetentionPeriod)}
	if q.FifoQueue {
		name += ".fifo"
		attributes["FifoQueue"] = "true"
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
		attributes["RedrivePolicy"] = string(policy)
		attributes["VisibilityTimeout"] = strconv.Itoa(q.VisibilityTimeout)
	}
	out, err := sqs.NewFromConfig(config).CreateQueue(ctx, &sqs.CreateQueueInput{QueueName: &name, Attributes: attributes})
	if err == nil {
		t.values[id] = *out.QueueUrl
		t.values[id+".Arn"] = ARN("sqs", name)
	}
	return err
}

// storeToken does what make deploy does before it deploys the stack.
func (t *Template) storeToken(ctx context.Context, config aws.Config) error {
	var api Function
	if err := t.Properties("api", &api); err != nil {
		return err
	}
	_, err := ssm.NewFromConfig(config).PutParameter(ctx, &ssm.PutParameterInput{
		Name:      new(path.Join(api.Environment.Variables["FEEDME_SECRETS"], onlambda.OperatorToken)),
		Value:     new(LocalToken),
		Type:      ssmtypes.ParameterTypeSecureString,
		Overwrite: new(true),
	})
	return err
}

// ARN names a resource of the local services.
func ARN(service, resource string) string {
	return fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, region, account, resource)
}
