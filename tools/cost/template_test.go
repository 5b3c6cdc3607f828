//go:build aws

package main

import (
	"testing"

	"feedme/tools/template"
)

func TestTheBillIsForTheSynthesizedStack(t *testing.T) {
	stack, err := template.Read("../../cdk.out/FeedMe.template.json", baseURL)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range stack.OfType("AWS::Lambda::Function") {
		var f template.Function
		if err := stack.Properties(name, &f); err != nil || float64(f.MemorySize) != memoryMB[name] {
			t.Errorf("%s has %d MB (%v), and is billed for %.0f", name, f.MemorySize, err, memoryMB[name])
		}
	}
	if watched := len(stack.OfType("AWS::CloudWatch::Alarm")); watched != alarmMetrics {
		t.Errorf("the alarms watch %d metrics, and %d are billed", watched, alarmMetrics)
	}
}
