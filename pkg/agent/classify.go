package agent

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

const maxMessage = 2 << 10

// Fault is an error that a CLI reported.
type Fault struct {
	Failure Failure
	Message string
	ResetAt time.Time
}

func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) })
}

var (
	statusWords = lazyRegexp(`(?:\b(?:status(?: ?code)?|http|code|error)["':= (]*|^)([45]\d\d)\b`)
	quotaWords  = lazyRegexp(`insufficient[_ ](quota|balance|credits|funds)|(exceeded|exhausted) your [\w ]*(quota|capacity)|` +
		`quota[_ ](exceeded|reached|exhausted)|usage[_ ]limit|(hit|reached) your [\w -]*limit|(daily|weekly|monthly|session|hour|spend(ing)?) limit|` +
		`credits? balance|out of (credits|extra usage)|no quota|billing_error|payment required`)
	perMinuteWords = lazyRegexp(`per[_ -]?min`)
	perDayWords    = lazyRegexp(`per[_ -]?day|daily|limit: 0\b`)
	rateWords      = lazyRegexp(`rate[_ -]?limit|too many requests|resource[_ ](has been )?exhausted`)
	authWords      = lazyRegexp(`unauthori[sz]ed|unauthenticated|authenticat(e|ion)|(invalid|incorrect|missing)[\w -]{0,12}api[_ -]?key|` +
		`api[_ -]?key (is )?(not valid|missing|invalid|expired)|not (logged|signed) in|/login|(log|sign) in again|auth method|token (has |is )?(expired|revoked)`)
	modelWords = lazyRegexp(`model_?not_?found|(unknown|invalid|unsupported) model|` +
		`\bmodels?\b[^\n]{0,100}(not found|not exist|not available|not supported)`)
	outageWords = lazyRegexp(`overloaded|high demand|at capacity|unavailable|internal (server )?error|server[_ ](had an )?error|bad gateway|` +
		`timed? ?out|connection (failed|error|refused|reset|closed)|(cannot|unable to) connect|fetch failed|` +
		`stream disconnected|socket hang up|network error|\bE(CONNRESET|CONNREFUSED|NOTFOUND|AI_AGAIN)\b`)
)

// Classify reads an error event, given its HTTP status (0 if it has none) and its message.
// An error that it does not know is Crashed.
func Classify(status int, message string) Fault {
	message = clip(message, maxMessage)
	now := time.Now()
	if status != 0 && !strings.Contains(message, strconv.Itoa(status)) {
		message = strings.TrimSpace(fmt.Sprintf("%s (HTTP %d)", message, status))
	} else if match := statusWords().FindStringSubmatch(message); status == 0 && match != nil {
		status, _ = strconv.Atoi(match[1])
	}
	fault := Fault{Failure: classify(status, message), Message: message}
	if fault.Failure != Quota && fault.Failure != RateLimit {
		return fault
	}
	fault.ResetAt = resetTime(message, now)
	soon := !fault.ResetAt.IsZero() && fault.ResetAt.Sub(now) <= patienceAtWork
	// Google words every limit as a quota, and asks for a retry in seconds even when the day's is spent.
	switch daily := perDayWords().MatchString(message); {
	case daily && soon:
		fault.Failure, fault.ResetAt = Quota, time.Time{}
	case !daily && (soon || perMinuteWords().MatchString(message)):
		fault.Failure = RateLimit
	}
	return fault
}

func classify(status int, message string) Failure {
	switch {
	case status == http.StatusUnauthorized:
		return Auth
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout:
		return Outage
	case status == http.StatusPaymentRequired, quotaWords().MatchString(message):
		return Quota
	case status == http.StatusTooManyRequests, rateWords().MatchString(message):
		return RateLimit
	case status == http.StatusNotFound, modelWords().MatchString(message):
		return Model
	case status == http.StatusForbidden, authWords().MatchString(message):
		return Auth
	case status == 0 && outageWords().MatchString(message):
		return Outage
	}
	return Crashed
}
