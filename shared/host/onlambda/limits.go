package onlambda

import "time"

// MaxAnswerBytes is the largest body that fits Lambda's answer of 6 MB, once it is in base64 or escaped as JSON.
const MaxAnswerBytes = 4_000_000

// firstPassLimit allows for SQS, a cold start and a third of a core. With less, an ordinary alert would often be
// set aside, and pay for a second message and invocation.
const firstPassLimit = 5 * time.Second
