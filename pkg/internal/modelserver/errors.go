package modelserver

import "net/http"

// Error is a way in which a provider refuses a request. The wording imitates the vendors'.
type Error string

// The errors.
const (
	Quota        Error = "quota"         // 429, the allowance is spent; Anthropic's API says so with 400
	RateLimit    Error = "rate-limit"    // 429, with a Retry-After of an hour
	Throttled    Error = "throttled"     // 429, with no Retry-After
	Auth         Error = "auth"          // 401
	Outage       Error = "outage"        // 503
	UnknownModel Error = "unknown-model" // 404
)

// refusal is an error with each vendor's code for it.
type refusal struct {
	status                    int
	message                   string
	openAI, anthropic, google string
}

func (a api) refuse(w http.ResponseWriter, err Error) {
	tooFast := refusal{http.StatusTooManyRequests, "Rate limit reached for requests.", "rate_limit_exceeded", "rate_limit_error", "RESOURCE_EXHAUSTED"}
	r := map[Error]refusal{
		Quota:        {http.StatusTooManyRequests, "You exceeded your current quota, please check your plan and billing details.", "insufficient_quota", "", "RESOURCE_EXHAUSTED"},
		RateLimit:    tooFast,
		Throttled:    tooFast,
		Auth:         {http.StatusUnauthorized, "Invalid API key.", "invalid_api_key", "authentication_error", "UNAUTHENTICATED"},
		Outage:       {http.StatusServiceUnavailable, "The service is overloaded.", "server_error", "api_error", "UNAVAILABLE"},
		UnknownModel: {http.StatusNotFound, "The model does not exist.", "model_not_found", "not_found_error", "NOT_FOUND"},
	}[err]
	if err == Quota && a.name == messagesAPI {
		r = refusal{status: http.StatusBadRequest, message: "Your credit balance is too low to access the Anthropic API.", anthropic: "invalid_request_error"}
	}
	if err == RateLimit {
		w.Header().Set("Retry-After", "3600")
	}
	writeJSON(w, r.status, a.errorBody(r))
}

func openAIError(r refusal) object {
	return object{"error": object{"message": r.message, "type": r.openAI, "code": r.openAI}}
}

func anthropicError(r refusal) object {
	return object{"type": "error", "error": object{"type": r.anthropic, "message": r.message}}
}

func googleError(r refusal) object {
	return object{"error": object{"code": r.status, "message": r.message, "status": r.google}}
}
