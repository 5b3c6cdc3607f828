package onlambda

// MaxAnswerBytes is the largest body that fits Lambda's answer of 6 MB, once it is in base64 or escaped as JSON.
const MaxAnswerBytes = 4_000_000
