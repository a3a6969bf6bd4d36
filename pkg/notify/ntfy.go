// Package notify sends a message to the user's phone, through ntfy.
package notify

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"

	"pawl/pkg/plain"
)

const (
	patience = 10 * time.Second
	// mostBytes stays under 4,096, at which ntfy turns a body into an attachment.
	mostBytes = 4000
	mostTitle = 120
)

// Message is one notification, in plain text.
type Message struct {
	Title, Body string
	// Urgent makes the phone ring longer.
	Urgent bool
}

// Send publishes a message to a topic. With no topic it does nothing. The topic is a secret, so no error names it.
func Send(ctx context.Context, topicURL string, m Message) error {
	if topicURL == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, topicURL, strings.NewReader(fit(m.Body)))
	if err != nil {
		return errors.New("notify.ntfy in system.yaml is not a URL")
	}
	request.Header.Set("Title", mime.BEncoding.Encode("utf-8", plain.Clip(plain.Line(m.Title), mostTitle)))
	if m.Urgent {
		request.Header.Set("Priority", "high")
	}
	// Go would follow a redirect with a GET, and pass its 200 off as a delivery.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("cannot reach ntfy at %s: %w", request.URL.Host, failed.Err)
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, mostBytes)
	if code := response.StatusCode; code/100 != 2 {
		return fmt.Errorf("ntfy at %s answered %d %s; %s", request.URL.Host, code, http.StatusText(code), mend(code))
	}
	return nil
}

func mend(status int) string {
	if status == http.StatusTooManyRequests || status >= http.StatusInternalServerError {
		return "try again later"
	}
	return "check notify.ntfy in system.yaml"
}

// fit makes a body valid UTF-8, and cuts it between characters.
func fit(body string) string {
	if body = plain.Text(body); len(body) <= mostBytes {
		return body
	}
	return strings.ToValidUTF8(body[:mostBytes], "") + "…"
}

// Secrets lists the forms in which a topic's address must be kept out of logs.
func Secrets(topicURL string) []string {
	address, err := url.Parse(topicURL)
	if err != nil || topicURL == "" {
		return nil
	}
	secrets := []string{topicURL, address.Host + address.Path}
	// A short topic is an ordinary word, which would be blanked out everywhere.
	if topic := path.Base(address.Path); len(topic) >= 16 {
		secrets = append(secrets, topic)
	}
	return secrets
}
