# The AWS deployment and its tests. docs/deploy.md explains each target.

STACK ?= FeedMe
FUNCTIONS := schedule poll classify deliver train api
HOST_ARCH := $(shell go env GOHOSTARCH)

CDK_VERSION := 2.1149.0
RIE_VERSION := v0.0.0-20261030222936-bef5c4ba774d
MOTO_VERSION := $(shell sed -n 's/^moto.*==//p' tools/requirements.txt)
CDK := $(TOOLS)/cdk-$(CDK_VERSION)/node_modules/.bin/cdk
RIE := $(TOOLS)/bin/aws-lambda-rie
PYTHON_TOOLS := $(TOOLS)/python/installed
SAM := $(TOOLS)/python/bin/sam

export CDK_DISABLE_CLI_TELEMETRY := true
export CDK_DISABLE_VERSION_CHECK := true
export SAM_CLI_TELEMETRY := 0
export JSII_SILENCE_WARNING_DEPRECATED_NODE_VERSION := 1
CDK_FLAGS := --no-notices --no-lookups --context name=$(STACK)

# What runs under this can reach no account, whatever credentials the machine has.
OFFLINE := env -u AWS_PROFILE -u AWS_DEFAULT_PROFILE -u AWS_SESSION_TOKEN \
	AWS_CONFIG_FILE=/dev/null AWS_SHARED_CREDENTIALS_FILE=/dev/null AWS_EC2_METADATA_DISABLED=true \
	AWS_ACCESS_KEY_ID=local AWS_SECRET_ACCESS_KEY=local AWS_REGION=us-east-1 AWS_DEFAULT_REGION=us-east-1 \
	AWS_ENDPOINT_URL=http://127.0.0.1:9

# A setting is passed only if given on the command line; otherwise the stack keeps the value that it has.
given = $(if $(filter command line,$(origin $(1))),$($(1)))
parameter = $(if $(filter command line,$(origin $(1))),--parameters '$(2)=$($(1))')
PARAMETERS := $(call parameter,EMAIL,AlarmEmail) $(call parameter,DOMAIN,Domain) $(call parameter,CERTIFICATE,Certificate) \
	$(call parameter,TABLE,ExistingTable)

# The settings of single sign-on are passed all together, or not at all. The shell reads them, so any name is safe.
ifneq ($(origin FEEDME_OIDC_ISSUER),undefined)
oidc = --parameters "Oidc$(1)=$$FEEDME_OIDC_$(2)"
PARAMETERS += $(call oidc,Issuer,ISSUER) $(call oidc,ClientId,CLIENT_ID) $(call oidc,Domains,DOMAINS) \
	$(call oidc,Groups,GROUPS) $(call oidc,Session,SESSION) $(call oidc,Required,REQUIRED)
endif

.PHONY: functions layer synth deploy token destroy test-aws cost sam-local sam-invoke sam-api sam-stop FORCE

binaries = $(FUNCTIONS:%=build/$(1)/%/bootstrap)

functions: $(call binaries,arm64) layer ## Build the six Lambda binaries, and the sentence model's layer

# Lambda unpacks this in /opt. It is made anew, so that it never holds an earlier release's model too.
layer:
	go run ./tools/model build/next-layer/meaning
	rm -rf build/layer
	mv build/next-layer build/layer

# build/ARCH/NAME/bootstrap. Without a version stamp, unchanged code is not deployed again.
build/%/bootstrap: FORCE
	GOOS=linux GOARCH=$(*D) CGO_ENABLED=0 go build -trimpath -buildvcs=false -tags lambda.norpc -ldflags='-s -w' -o $@ ./functions/$(*F)

synth: functions $(CDK) ## Write the template to cdk.out, with no account
	$(OFFLINE) $(CDK) synth $(CDK_FLAGS) --quiet

deploy: build functions $(CDK) ## Create or upgrade the stack; takes STACK, EMAIL, DOMAIN, CERTIFICATE, TABLE, FEEDME_MEANING
	$(CDK) bootstrap $(CDK_FLAGS)
	options=$$(FEEDME_FORMER_SECRET='$(call given,SECRET)' go run ./tools/operator prepare $(STACK)) && \
		$(CDK) deploy $(CDK_FLAGS) $$options $(PARAMETERS) $(ARGS)
	@go run ./tools/operator welcome $(STACK) bin/feedme

token: ## Print the shell commands that point bin/feedme at the stack, as its operator
	@go run ./tools/operator env $(STACK)

# The CDK builds the template even to delete it, for which the layer's folder may be empty.
destroy: $(call binaries,arm64) $(CDK) ## Delete the stack, keeping its table and secrets
	@mkdir -p build/layer
	@go run ./tools/operator retained $(STACK)
	$(CDK) destroy $(CDK_FLAGS) $(ARGS)

test-aws: STACK := FeedMe
test-aws: build synth $(call binaries,$(HOST_ARCH)) $(PYTHON_TOOLS) $(RIE) ## Test the AWS side, with no account or Docker
	$(OFFLINE) go test -C infra ./...
	$(OFFLINE) TOOLS=$(TOOLS) go test -tags aws -count=1 -timeout 30m ./tools/awstest ./tools/cost

cost: ## Simulate a week of the reference team, and print AWS's monthly bill; pass options in ARGS
	@go run ./tools/cost $(ARGS)

# SAM runs functions in containers, so the local services run in one too, on a network that they share.
DOCKER ?= docker
SAM_NETWORK := feedme-sam
SAM_PORT ?= 5555
SAM_SERVICES := http://feedme-moto:5000
SAM_STACK := build/sam/$(STACK).template.json http://127.0.0.1:$(SAM_PORT)
SAM_FLAGS := --template build/sam/template.json --env-vars build/sam/env.json --docker-network $(SAM_NETWORK)

sam-local: $(call binaries,$(HOST_ARCH)) layer $(CDK) $(PYTHON_TOOLS) ## Start local DynamoDB and SQS, with the template's table and queues, and sample data
	$(OFFLINE) $(CDK) synth $(CDK_FLAGS) --quiet --no-path-metadata --context arch=$(HOST_ARCH) --output build/sam
	$(DOCKER) network inspect $(SAM_NETWORK) >/dev/null 2>&1 || $(DOCKER) network create $(SAM_NETWORK)
	$(DOCKER) container inspect feedme-moto >/dev/null 2>&1 || $(DOCKER) run --detach --rm --name feedme-moto \
		--network $(SAM_NETWORK) --publish 127.0.0.1:$(SAM_PORT):5000 --entrypoint python \
		motoserver/moto:$(MOTO_VERSION) -c "$$(cat tools/run_moto.py)" --host 0.0.0.0 --port 5000
	$(OFFLINE) go run ./tools/samlocal prepare $(SAM_STACK) $(SAM_SERVICES)

sam-invoke: sam-local ## Run FUNCTION under sam local, on its sample event or on EVENT, and show what came of it
	$(if $(filter $(FUNCTIONS),$(FUNCTION)),,$(error set FUNCTION to one of: $(FUNCTIONS)))
	$(OFFLINE) $(SAM) local invoke $(FUNCTION) $(SAM_FLAGS) --event $(or $(EVENT),events/$(FUNCTION).json) $(ARGS)
	@$(OFFLINE) go run ./tools/samlocal show $(SAM_STACK)

sam-api: sam-local ## Serve the api function at http://127.0.0.1:3000 under sam local
	$(OFFLINE) $(SAM) local start-api $(SAM_FLAGS) --warm-containers lazy $(ARGS)

sam-stop: ## Stop the local services and forget their data
	$(DOCKER) stop feedme-moto
	$(DOCKER) network rm $(SAM_NETWORK)

$(CDK):
	npm install --no-audit --no-fund --prefix $(TOOLS)/cdk-$(CDK_VERSION) aws-cdk@$(CDK_VERSION)

$(RIE):
	GOBIN=$(TOOLS)/bin go install github.com/aws/aws-lambda-runtime-interface-emulator/cmd/aws-lambda-rie@$(RIE_VERSION)

$(PYTHON_TOOLS): tools/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@
