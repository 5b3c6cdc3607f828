// Command infra is the CDK app that defines FeedMe's stack. It runs in the repository's root.
//
// The context gives the stack's name and the functions' architecture. All other settings are
// parameters of the stack, which CloudFormation remembers from one deployment to the next.
// Start at newStack for the parts, and at steps.go for what each function may do.
package main

import (
	"fmt"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
)

func main() {
	defer jsii.Close()
	app := awscdk.NewApp(nil)
	setting := func(key string) string { return fmt.Sprint(app.Node().GetContext(&key)) }
	stack := newStack(app, setting("name"), build{folder: "build", arch: setting("arch")})
	awscdk.Aspects_Of(stack).Add(cdknag.NewAwsSolutionsChecks(nil), nil) // a finding fails the synthesis
	app.Synth(nil)
}
