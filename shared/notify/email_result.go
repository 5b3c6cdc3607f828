package notify

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"slices"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"feedme/shared/internal/outbound"
)

const smtpOK = 250

// noSuchMailbox are the SMTP codes for a mailbox that does not exist, is elsewhere, or is misspelled.
var noSuchMailbox = []int{550, 551, 553}

// judgeSMTP says what a failure to send mail means. Codes in the 400s are temporary. One in the 500s is
// permanent for what it answers: the recipient, the message, or else the operator's settings.
func judgeSMTP(err error, secrets []string) Result {
	var result Result
	sendErr, whileSending := errors.AsType[*gomail.SendError](err)
	reply, beforeSending := errors.AsType[*textproto.Error](err)
	switch {
	case whileSending && sendErr.ErrorCode() != 0:
		result.Status = sendErr.ErrorCode()
		result.Answer = scrub(replyIn(sendErr), secrets)
	case beforeSending:
		result.Status = reply.Code
		result.Answer = scrub(reply.Msg, secrets)
	default:
		return failure("the mail relay could not be used: " + scrub(smtpCause(err), secrets))
	}

	what := "the mail relay does not accept this server's settings"
	switch {
	case result.Status < 500:
		what = "the mail relay asks to try again later"
	case whileSending && sendErr.Reason == gomail.ErrSMTPRcptTo:
		what = "the mail relay refused the address"
		// Class 5.7 is policy, such as "relaying denied", which says nothing about the mailbox.
		result.Dead = slices.Contains(noSuchMailbox, result.Status) && !strings.Contains(result.Answer, "5.7.")
	case whileSending && sendErr.Reason == gomail.ErrSMTPDataClose:
		what = "the mail relay refused the message"
		result.Refused = true
	}
	result.Problem = fmt.Sprintf("%s (%d: %s)", what, result.Status, result.Answer)
	return result
}

// replyIn returns the relay's own words, which the library gives only inside its error's text.
func replyIn(err *gomail.SendError) string {
	_, reply, _ := strings.Cut(err.Error(), fmt.Sprint(err.ErrorCode(), " "))
	reply, _, _ = strings.Cut(reply, ", affected ")
	return strings.Trim(reply, `"`)
}

// smtpCause says why the relay gave no answer.
func smtpCause(err error) string {
	if _, ok := errors.AsType[net.Error](err); ok || errors.Is(err, context.Canceled) {
		return outbound.Cause(err)
	}
	return err.Error() // such as that the relay offers no STARTTLS, or has a certificate for another name
}

func mailAdvice(status int) string {
	switch {
	case slices.Contains(noSuchMailbox, status):
		return "Check the address's spelling. If it is right, ask the operator to check the mail relay."
	case status/100 == 4:
		return "This usually passes by itself."
	}
	return "Ask the operator to check the mail relay and its settings."
}
