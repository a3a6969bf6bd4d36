package relay

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	webpush "github.com/SherClockHolmes/webpush-go"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

const (
	pushGlance   = 500 * time.Millisecond
	pushRetry    = time.Minute
	pushPatience = 10 * time.Second
	pushLife     = 24 * time.Hour
)

// keepPushing looks at what needs the user whenever the ledger has grown, whichever process wrote to it.
func (p *pc) keepPushing(ctx context.Context) {
	seen, resting := map[int64]int64{}, map[int64]time.Time{}
	for pause(ctx, pushGlance) {
		// If the ledger cannot be read, the next glance tries again.
		devices, _ := p.app.Ledger.Devices(ctx)
		last, _ := p.app.Ledger.LastEvent(ctx)
		for _, device := range devices {
			if device.Push.Endpoint == "" || seen[device.ID] == last || time.Now().Before(resting[device.ID]) {
				continue
			}
			a, _ := p.service.App()
			if err := a.PushNeeds(ctx, device.ID, func(id task.ID) error { return p.push(ctx, device, id) }); err == nil {
				seen[device.ID] = last
			} else if ctx.Err() == nil {
				resting[device.ID] = time.Now().Add(pushRetry)
				a.Log.Warn().Msgf("cannot notify device %d: %v", device.ID, err)
			}
		}
	}
}

// push sends the fixed line and an id. The endpoint is a secret, so no error names it.
func (p *pc) push(ctx context.Context, device ledger.Device, id task.ID) error {
	encode := base64.RawURLEncoding.EncodeToString
	_, relay, _ := strings.Cut(p.relay.URL, "://")
	response, err := webpush.SendNotificationWithContext(ctx, fmt.Appendf(nil, `{"text":"Pawl needs you","id":"%s"}`, id),
		&webpush.Subscription{Endpoint: device.Push.Endpoint, Keys: webpush.Keys(device.Push.Keys)},
		&webpush.Options{
			HTTPClient: &http.Client{Transport: p.Push, Timeout: pushPatience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
			Subscriber: "https://" + relay, TTL: int(pushLife.Seconds()), Urgency: webpush.UrgencyHigh,
			VAPIDPublicKey: encode(p.pushKey.PublicKey().Bytes()), VAPIDPrivateKey: encode(p.pushKey.Bytes()),
		})
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	} else if err != nil {
		return err
	}
	defer response.Body.Close()
	switch code := response.StatusCode; {
	case code == http.StatusNotFound, code == http.StatusGone:
		return p.app.Subscribe(ctx, device.ID, ledger.Push{})
	case code/100 != 2:
		return fmt.Errorf("its push service answered %d %s", code, http.StatusText(code))
	}
	return nil
}
