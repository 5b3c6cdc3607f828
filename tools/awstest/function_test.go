//go:build aws

package awstest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"feedme/tools/template"
)

// function is a Lambda function. As on AWS, a process takes one invocation at a time, and another
// starts when all are busy.
type function struct {
	*testing.T
	template.Function
	name string
	// bootstrap is the binary, and layer the folder that Lambda would unpack in /opt.
	bootstrap, layer string

	mu   sync.Mutex
	idle []string // addresses
	log  []byte
}

// Write collects what the function's processes print.
func (f *function) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.log = append(f.log, p...)
	return len(p), nil
}

// logged returns the lines that are the function's own, and not the emulator's.
func (f *function) logged() (lines []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for line := range bytes.Lines(f.log) {
		if json.Valid(line) {
			lines = append(lines, string(line))
		}
	}
	return lines
}

// starting keeps two processes from being given the same free port.
var starting sync.Mutex

func (f *function) start() (string, error) {
	starting.Lock()
	defer starting.Unlock()
	addresses := freeAddresses(2)
	bootstrap, err := filepath.Abs(f.bootstrap)
	if err != nil {
		return "", err
	}
	emulator := exec.Command(tool("bin/aws-lambda-rie"),
		"--runtime-interface-emulator-address", addresses[0], "--runtime-api-address", addresses[1], bootstrap)
	emulator.Env, emulator.Stdout, emulator.Stderr = f.environment(), f, io.Discard
	stop, err := serve(emulator, addresses[0])
	if err == nil {
		f.Cleanup(stop)
	}
	return addresses[0], err
}

// environment has the function's variables last, so that they replace any others.
func (f *function) environment() []string {
	env := append(offline(f.T, "http://127.0.0.1:9", f.name), "AWS_LAMBDA_FUNCTION_NAME="+f.name,
		"AWS_LAMBDA_FUNCTION_TIMEOUT="+strconv.Itoa(f.Timeout), fmt.Sprint("AWS_LAMBDA_FUNCTION_MEMORY_SIZE=", f.MemorySize))
	for name, value := range f.Environment.Variables {
		if inLayer, ok := strings.CutPrefix(value, "/opt/"); ok {
			value = filepath.Join(f.layer, inLayer)
		}
		env = append(env, name+"="+value)
	}
	return env
}

func (f *function) invoke(event, answer any) (err error) {
	address := ""
	f.mu.Lock()
	if last := len(f.idle) - 1; last >= 0 {
		address, f.idle = f.idle[last], f.idle[:last]
	}
	f.mu.Unlock()
	if address == "" {
		if address, err = f.start(); err != nil {
			return err
		}
	}
	payload, err := json.Marshal(event)
	if err != nil {
		return err
	}
	response, err := http.Post("http://"+address+"/2015-03-31/functions/function/invocations", "application/json", bytes.NewReader(payload))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body := readAll(response.Body)
	var failure struct{ ErrorType string } // which comes with status 200
	if err := json.Unmarshal(body, &failure); err != nil || failure.ErrorType != "" {
		return fmt.Errorf("%s failed: %s\n%s", f.name, body, f.logged())
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.idle = append(f.idle, address)
	return json.Unmarshal(body, answer)
}

func sample(t *testing.T, function string) json.RawMessage {
	event, err := os.ReadFile(filepath.Join("events", function+".json"))
	must(t, err)
	return event
}
