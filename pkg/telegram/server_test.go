package telegram

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-telegram/bot/models"
)

// message is one that the bot sent, as it stands now.
type message struct {
	id      int
	chat    int64
	text    string
	buttons map[string]string
	edits   int
}

// refusal is an error of the Bot API.
type refusal struct {
	status      int
	description string
	retryAfter  int
}

// server is a Bot API on loopback. It fails the test when the bot breaks a documented limit.
type server struct {
	*httptest.Server
	t   testing.TB
	gap time.Duration
	// skew is how far the dates of the bot's messages are ahead of this machine's clock.
	skew time.Duration

	mu       sync.Mutex
	pending  []models.Update
	nextID   int64
	messages []*message
	toasts   map[string]string
	// faults are given, one each, to the next calls of a method.
	faults map[string][]refusal
	// free is when a chat, or getUpdates under zero, may next be called.
	free map[int64]time.Time
	// forgetful ignores offsets, as if no confirmation arrived.
	forgetful bool
	// waiting is set while a long poll is.
	waiting bool
	// down drops every connection with no answer.
	down  bool
	calls map[string]int
	// taken is told a message's text once that has arrived, and before the bot hears so.
	taken func(text string)
}

func newServer(t testing.TB, gap time.Duration) *server {
	s := &server{t: t, gap: gap, nextID: 5000, toasts: map[string]string{}, faults: map[string][]refusal{}, free: map[int64]time.Time{}, calls: map[string]int{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *server) with(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, cutOff := io.ReadAll(r.Body) // by a stop or a kill, which breaks no limit
	var down bool
	if s.with(func() { down = s.down }); down || cutOff != nil {
		panic(http.ErrAbortHandler)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	method, known := strings.CutPrefix(r.URL.Path, "/bot"+token+"/")
	result, refused := any(true), &refusal{status: http.StatusUnauthorized, description: "Unauthorized"}
	if known {
		s.with(func() { result, refused = s.call(method, r) })
	}
	if s.taken != nil && method == "sendMessage" {
		s.taken(r.FormValue("text"))
	}
	answer := map[string]any{"ok": true, "result": result}
	if refused != nil {
		w.WriteHeader(refused.status)
		answer = map[string]any{"ok": false, "error_code": refused.status, "description": refused.description, "parameters": map[string]int{"retry_after": refused.retryAfter}}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (s *server) broke(format string, args ...any) *refusal {
	s.t.Errorf("the bot broke a limit: "+format, args...)
	return &refusal{status: http.StatusBadRequest, description: "Bad Request"}
}

func number(r *http.Request, key string) int64 {
	n, _ := strconv.ParseInt(r.FormValue(key), 10, 64)
	return n
}

func units(text string) int { return len(utf16.Encode([]rune(text))) }

func (s *server) call(method string, r *http.Request) (any, *refusal) {
	s.calls[method]++
	chat := number(r, "chat_id")
	if early := time.Until(s.free[chat]); early > 0 && (chat != 0 || method == "getUpdates") {
		return nil, s.broke("%s for chat %d came %s too soon", method, chat, early)
	}
	if chat != 0 {
		s.free[chat] = time.Now().Add(s.gap)
	}
	if faults := s.faults[method]; len(faults) > 0 {
		if s.faults[method] = faults[1:]; faults[0].retryAfter > 0 {
			s.free[chat] = time.Now().Add(time.Duration(faults[0].retryAfter) * time.Second)
		} else if faults[0].status == http.StatusConflict {
			s.free[chat] = time.Now().Add(s.gap)
		}
		return nil, &faults[0]
	}
	switch method {
	case "getUpdates":
		return s.getUpdates(r)
	case "sendMessage", "editMessageText":
		return s.write(chat, r)
	case "answerCallbackQuery":
		if s.toasts[r.FormValue("callback_query_id")] = r.FormValue("text"); units(r.FormValue("text")) > 200 {
			return nil, s.broke("a callback's answer is too long")
		}
	case "setMyCommands":
	default:
		return nil, s.broke("it called %s", method)
	}
	return true, nil
}

func (s *server) getUpdates(r *http.Request) (any, *refusal) {
	offset, wait, mine := number(r, "offset"), time.Duration(number(r, "timeout"))*time.Second, s.calls["getUpdates"]
	if wait > 50*time.Second {
		return nil, s.broke("a long poll of %s", wait)
	}
	for end := time.Now().Add(wait); ; {
		if !s.forgetful {
			s.pending = slices.DeleteFunc(s.pending, func(u models.Update) bool { return u.ID < offset })
		}
		if s.calls["getUpdates"] != mine || len(s.faults["getUpdates"]) > 0 {
			return nil, &refusal{status: http.StatusConflict, description: "Conflict: terminated by other getUpdates request"}
		}
		if len(s.pending) > 0 || s.down || time.Now().After(end) || r.Context().Err() != nil {
			return append([]models.Update{}, s.pending[:min(len(s.pending), 100)]...), nil
		}
		s.waiting = true
		s.mu.Unlock()
		time.Sleep(5 * time.Millisecond)
		s.mu.Lock()
		s.waiting = false
	}
}

func (s *server) write(chat int64, r *http.Request) (any, *refusal) {
	text, buttons := r.FormValue("text"), map[string]string{}
	if strings.TrimSpace(text) == "" || units(text) > 4096 || !utf8.ValidString(text) || r.FormValue("parse_mode") != "" || strings.Contains(text, secret) {
		return nil, s.broke("%d units, in mode %q: %.200q", units(text), r.FormValue("parse_mode"), text)
	}
	var markup models.InlineKeyboardMarkup
	if raw := r.FormValue("reply_markup"); raw != "" && (json.Unmarshal([]byte(raw), &markup) != nil || markup.InlineKeyboard == nil) {
		return nil, s.broke("the markup %s", raw)
	}
	for _, b := range slices.Concat(markup.InlineKeyboard...) {
		if buttons[b.Text] = b.CallbackData; b.CallbackData == "" || len(b.CallbackData) > 64 {
			return nil, s.broke("the callback data %q", b.CallbackData)
		}
	}
	id := int(number(r, "message_id"))
	if id == 0 {
		id = len(s.messages) + 1
		s.messages = append(s.messages, &message{id: id, chat: chat, edits: -1})
	}
	m := s.messages[id-1]
	switch {
	case m.chat != chat:
		return nil, &refusal{status: http.StatusBadRequest, description: "Bad Request: message to edit not found"}
	case m.text == text && len(m.buttons) == len(buttons):
		return nil, &refusal{status: http.StatusBadRequest, description: "Bad Request: message is not modified"}
	}
	m.text, m.buttons = text, buttons
	m.edits++
	return models.Message{ID: id, Date: int(time.Now().Add(s.skew).Unix()), Chat: models.Chat{ID: chat}, Text: text}, nil
}

func (s *server) push(update models.Update) models.Update {
	s.with(func() {
		if update.ID == 0 {
			s.nextID++
			update.ID = s.nextID
		}
		s.pending = append(s.pending, update)
	})
	return update
}

func from(user int64, text string) *models.Message {
	return &models.Message{Date: int(time.Now().Unix()), From: &models.User{ID: user}, Chat: models.Chat{ID: user, Type: models.ChatTypePrivate}, Text: text}
}

func (s *server) say(text string) models.Update {
	return s.push(models.Update{Message: from(owner, text)})
}

// press returns the bot's answer.
func (s *server) press(user int64, m message, label string) (toast string) {
	s.t.Helper()
	if m.buttons[label] == "" {
		s.t.Fatalf("there is no %s under %q", label, m.text)
	}
	on, id := from(user, m.text), fmt.Sprint(time.Now().UnixNano())
	on.ID = m.id
	s.push(models.Update{CallbackQuery: &models.CallbackQuery{ID: id, From: *on.From, Data: m.buttons[label], Message: models.MaybeInaccessibleMessage{Message: on}}})
	s.until("an answer to the press", func() (answered bool) {
		toast, answered = s.toasts[id]
		return answered
	})
	return toast
}

// until holds the lock while it checks.
func (s *server) until(what string, check func() bool) {
	s.t.Helper()
	for done, end := false, time.Now().Add(time.Minute); !done; time.Sleep(5 * time.Millisecond) {
		if s.with(func() { done = check() }); !done && time.Now().After(end) {
			s.t.Fatalf("waited in vain for %s; the chat has %+v", what, s.sent(""))
		}
	}
}

func holds(text string, parts []string) bool {
	return !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(text, part) })
}

// expect waits for a message with all of these parts.
func (s *server) expect(parts ...string) (found message) {
	s.t.Helper()
	s.until(fmt.Sprintf("%q", parts), func() bool {
		for _, m := range s.messages {
			if holds(m.text, parts) {
				found = *m
			}
		}
		return found.id != 0
	})
	return found
}

func (s *server) sent(parts ...string) (list []message) {
	s.with(func() {
		for _, m := range s.messages {
			if holds(m.text, parts) {
				list = append(list, *m)
			}
		}
	})
	return list
}

// settle waits until every earlier update has been handled and answered, and what the chat has been sent is saved.
// It waits neither for slow commands nor for posts that are yet to be sent.
func (s *server) settle() {
	s.t.Helper()
	mark := fmt.Sprint("mark", time.Now().UnixNano())
	s.say("/tasks " + mark)
	s.expect(mark)
}
