package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	gateway "github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2integrations"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/jsii-runtime-go"
)

// frontDoor is the HTTP API. It is made before the functions, which need its address, and routed after.
type frontDoor struct {
	api     gateway.HttpApi
	baseURL *string
}

func newFrontDoor(stack awscdk.Stack) frontDoor {
	api := gateway.NewHttpApi(stack, new("HttpApi"), &gateway.HttpApiProps{
		ApiName:            stack.StackName(),
		CreateDefaultStage: new(false),
	})
	stage := api.AddStage(new("Stage"), &gateway.HttpStageOptions{
		StageName:  new("$default"),
		AutoDeploy: new(true),
		Throttle:   &gateway.ThrottleSettings{RateLimit: jsii.Number(25), BurstLimit: jsii.Number(100)},
	})
	waive(stage, "APIG1", "Paths hold signed links, which are credentials, so no access log may record them.")

	baseURL := addDomain(stack, api, stage)
	addOutput(stack, "Url", baseURL, "FeedMe's address")
	addOutput(stack, "Endpoint", api.ApiEndpoint(), "The address that AWS gives, which works with or without a domain")
	return frontDoor{api: api, baseURL: baseURL}
}

// addDomain serves the API under the operator's own host name, if one is given. It returns the address
// that links are to use.
func addDomain(stack awscdk.Stack, api gateway.HttpApi, stage gateway.HttpStage) (baseURL *string) {
	domain := newOption(stack, "Domain", `[a-z0-9.-]+`, "a host name of your own, such as feedme.example.com")
	certificate := newOption(stack, "Certificate", `arn:[\w-]+:acm:.+`,
		"the ARN of an ACM certificate for the domain, in this region")
	hasDomain := newCondition(stack, "HasDomain", given(domain))
	awscdk.NewCfnRule(stack, new("DomainNeedsCertificate"), &awscdk.CfnRuleProps{
		RuleCondition: given(domain),
		Assertions: &[]*awscdk.CfnRuleAssertion{
			{Assert: given(certificate), AssertDescription: new("A Domain needs a Certificate")},
		},
	})

	name := gateway.NewCfnDomainName(stack, new("DomainName"), &gateway.CfnDomainNameProps{
		DomainName: domain,
		DomainNameConfigurations: []*gateway.CfnDomainName_DomainNameConfigurationProperty{
			{CertificateArn: certificate, EndpointType: new("REGIONAL"), SecurityPolicy: new("TLS_1_2")},
		},
	})
	name.CfnOptions().SetCondition(hasDomain)
	// cfn-lint tries the certificate's empty default, which the rule above keeps from this resource.
	name.AddMetadata(new("cfn-lint"), lintIgnoring("W1030"))
	target := addOutput(stack, "DomainTarget", name.AttrRegionalDomainName(), "Point the domain here with a CNAME record")
	target.SetCondition(hasDomain)

	mapping := gateway.NewCfnApiMapping(stack, new("DomainMapping"), &gateway.CfnApiMappingProps{
		ApiId:      api.ApiId(),
		DomainName: name.Ref(),
		Stage:      stage.StageName(),
	})
	mapping.CfnOptions().SetCondition(hasDomain)
	mapping.Node().AddDependency(stage)
	return either(hasDomain, new("https://"+*domain), api.ApiEndpoint())
}

// route passes every request to a function.
func (d frontDoor) route(f awslambda.Function) {
	route := gateway.NewHttpRoute(d.api, new("Everything"), &gateway.HttpRouteProps{
		HttpApi:     d.api,
		RouteKey:    gateway.HttpRouteKey_DEFAULT(),
		Integration: awsapigatewayv2integrations.NewHttpLambdaIntegration(new("Api"), f, nil),
	})
	waive(route, "APIG4", "The function checks every token, cookie and signed link itself, as when self-hosted.")
}
