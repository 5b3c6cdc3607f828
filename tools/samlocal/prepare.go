package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"feedme/events"
	"feedme/tools/template"
)

// The sample feed is a public object in the local services' S3, which the functions can reach.
const (
	bucketPath = "/samples"
	feedPath   = bucketPath + "/feed.xml"
)

func (s stack) prepare(ctx context.Context, functionsEndpoint string) error {
	if err := publish(ctx, s.endpoint+bucketPath, ""); err != nil {
		return fmt.Errorf("making a bucket for the sample feed: %w", err)
	}
	if err := publish(ctx, s.endpoint+feedPath, events.Feed); err != nil {
		return fmt.Errorf("publishing the sample feed: %w", err)
	}
	if err := events.Seed(ctx, s.app, functionsEndpoint+feedPath); err != nil {
		return fmt.Errorf("seeding the table: %w", err)
	}
	if err := s.writeFiles(functionsEndpoint); err != nil {
		return fmt.Errorf("writing the files for SAM: %w", err)
	}
	fmt.Println("The table and queues are ready. To use make sam-api with bin/feedme:")
	fmt.Printf("  export FEEDME_URL=%s FEEDME_OPERATOR_TOKEN=%s\n", apiURL, template.LocalToken)
	return nil
}

func publish(ctx context.Context, address, content string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, address, strings.NewReader(content))
	if err != nil {
		return err
	}
	request.Header.Set("X-Amz-Acl", "public-read")
	request.Header.Set("Content-Type", "application/rss+xml")
	request.Header.Set("Authorization", "AWS4-HMAC-SHA256 Credential=local/20260101/us-east-1/s3/aws4_request")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", address, response.Status)
	}
	return nil
}

// writeFiles gives SAM each function's variables twice. It passes on only those that the template declares, and
// cannot resolve a reference to a table or a queue: so they go in template.json, a copy. It then lets a variable
// of the shell, such as AWS_ENDPOINT_URL, replace the template's: so they go in env.json, which outranks both.
func (s stack) writeFiles(functionsEndpoint string) error {
	services, err := url.Parse(functionsEndpoint)
	if err != nil {
		return err
	}
	original, err := os.ReadFile(s.path)
	if err != nil {
		return err
	}
	var whole map[string]any
	if err := json.Unmarshal(original, &whole); err != nil {
		return err
	}
	variables := map[string]map[string]string{}
	for _, name := range s.template.OfType("AWS::Lambda::Function") {
		f, err := s.template.LocalFunction(name, functionsEndpoint)
		if err != nil {
			return err
		}
		f.Environment.Variables["NO_PROXY"] = services.Hostname() // Docker may give the container a proxy
		variables[name] = f.Environment.Variables
		member(whole, "Resources", name, "Properties")["Environment"] = f.Environment
	}
	if err := s.writeJSON("template.json", whole); err != nil {
		return err
	}
	return s.writeJSON("env.json", variables)
}

// member follows keys through nested JSON objects.
func member(object map[string]any, keys ...string) map[string]any {
	for _, key := range keys {
		object = object[key].(map[string]any)
	}
	return object
}

// writeJSON writes beside the template, whose paths to the functions' code are relative.
func (s stack) writeJSON(name string, content any) error {
	data, err := json.MarshalIndent(content, "", " ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(filepath.Dir(s.path), name), data, 0o644)
}
