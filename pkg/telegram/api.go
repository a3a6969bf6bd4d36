package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"pawl/pkg/config"
)

const (
	// longPoll is under Telegram's cap of 50 s, and requestTimeout well over it.
	longPoll       = 45 * time.Second
	requestTimeout = 70 * time.Second
	// mostAnswerBytes holds a full batch of 100 updates many times over.
	mostAnswerBytes = 16 << 20
)

// api is the Bot API. Its errors can hold the token, and go through hide on their way to anyone.
type api struct {
	*bot.Bot
	http *http.Client
	url  string
}

func newAPI(cfg *config.Config) (*api, error) {
	settings := cfg.System.Telegram
	fault := &config.Error{File: cfg.Home.SystemFile(), Mend: "set it to the token from @BotFather, which is a number, a colon and some letters"}
	switch {
	case settings.Token() == "":
		fault.Problem = fmt.Sprintf("telegram has allowed_users, and the variable %q is not set", settings.TokenEnv)
		return nil, fault
	case !regexp.MustCompile(`^\d{1,18}:[\w-]+$`).MatchString(settings.Token()):
		fault.Problem = fmt.Sprintf("the variable %s does not hold a bot's token", settings.TokenEnv)
		return nil, fault
	case settings.APIURL == "":
		fault.Problem, fault.Mend = "telegram.api_url is empty", "write an address, or leave the key out"
		return nil, fault
	}
	// A redirect would hand the token to another host, in the Referer.
	client := &http.Client{Timeout: requestTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	address := strings.TrimRight(settings.APIURL, "/")
	library, err := bot.New(settings.Token(), bot.WithSkipGetMe(), bot.WithServerURL(address), bot.WithHTTPClient(requestTimeout, client), bot.WithErrorsHandler(func(error) {}))
	return &api{Bot: library, http: client, url: address}, err
}

// hide takes out the secret half of the token, which no escaping of a URL changes.
func (a *api) hide(text string) string {
	_, secret, _ := strings.Cut(a.Token(), ":")
	return strings.ReplaceAll(text, secret, "***")
}

// updates is getUpdates. The library has it only inside a loop that confirms an update before it is handled,
// so that a kill would lose it, and that keeps to the highest id for good.
func (a *api) updates(ctx context.Context, offset int64, wait time.Duration) ([]models.Update, error) {
	form := url.Values{"timeout": {strconv.Itoa(int(wait.Seconds()))}, "allowed_updates": {`["message","callback_query"]`}}
	if offset != 0 {
		form.Set("offset", strconv.FormatInt(offset, 10))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.url+"/bot"+a.Token()+"/getUpdates", strings.NewReader(form.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := a.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return readUpdates(response.StatusCode, io.LimitReader(response.Body, mostAnswerBytes))
}

func readUpdates(status int, body io.Reader) (updates []models.Update, err error) {
	var answer struct {
		OK          bool
		Description string
		Result      []json.RawMessage
		Parameters  struct {
			RetryAfter int `json:"retry_after"`
		}
	}
	err = json.NewDecoder(body).Decode(&answer)
	switch {
	case err != nil:
		return nil, fmt.Errorf("status %d, and an answer that is not the Bot API's: %w", status, err)
	case status == http.StatusTooManyRequests:
		return nil, &bot.TooManyRequestsError{Message: answer.Description, RetryAfter: answer.Parameters.RetryAfter}
	case status == http.StatusConflict:
		return nil, fmt.Errorf("%w: %s", bot.ErrorConflict, answer.Description)
	case status == http.StatusUnauthorized, status == http.StatusNotFound:
		return nil, bot.ErrorUnauthorized
	case !answer.OK:
		return nil, fmt.Errorf("status %d: %s", status, answer.Description)
	}
	for _, raw := range answer.Result {
		var update models.Update
		if json.Unmarshal(raw, &update) != nil {
			// Of a kind that the library does not know. Its id alone lets the others pass it.
			var head struct {
				ID int64 `json:"update_id"`
			}
			_ = json.Unmarshal(raw, &head)
			update = models.Update{ID: head.ID}
		}
		updates = append(updates, update)
	}
	return updates, nil
}

// setMenu gives the chat its list of commands. They work without it, so a failure is let pass.
func (a *api) setMenu(ctx context.Context, list []command) {
	var menu []models.BotCommand
	for _, c := range list {
		menu = append(menu, models.BotCommand{Command: c.name, Description: c.does})
	}
	_, _ = a.SetMyCommands(ctx, &bot.SetMyCommandsParams{Commands: menu})
}

// backoff doubles a wait with each failure, from one beat up to a minute's worth. Telegram's own figure comes first.
func backoff(err error, failures int, beat time.Duration) time.Duration {
	if limited, ok := errors.AsType[*bot.TooManyRequestsError](err); ok && limited.RetryAfter > 0 {
		return time.Duration(min(limited.RetryAfter, 24*60*60)) * time.Second
	}
	return min(beat<<min(failures, 6), 60*beat)
}
