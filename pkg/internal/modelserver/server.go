// Package modelserver is a scripted model on a loopback port, for testing real agent CLIs with no real model.
// It speaks OpenAI's Chat Completions and Responses, Anthropic's Messages and Google's generateContent.
package modelserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// The token counts of every reply.
const (
	InputTokens  = 1000
	OutputTokens = 50
)

// Request is what a CLI sent, in no vendor's shape.
type Request struct {
	Prompt  string   // the text of the user's messages, with whatever the CLI put around it
	Results []string // one for each tool call so far
	Tools   []string // the names on offer
	Model   string
	Key     string
	At      time.Time
}

// Step is the model's next move. Make one with Say, Read, Write, Shell or Fail.
type Step struct {
	text, path, read, command, question string
	err                                 Error
}

// Say ends the turn with an answer.
func Say(text string) Step { return Step{text: text} }

// Read calls the CLI's own tool to read a file, at a path relative to the workspace.
func Read(path string) Step { return Step{read: path} }

// Write calls the CLI's own tool to create a file, at a path relative to the workspace. Codex ends it with a newline.
func Write(path, content string) Step { return Step{path: path, text: content} }

// Shell calls the CLI's own tool to run a command.
func Shell(command string) Step { return Step{command: command} }

// Ask calls Claude Code's tool for questions, with the options "red" and "blue".
func Ask(question string) Step { return Step{question: question} }

// Fail answers with an HTTP error in the vendor's shape.
func Fail(err Error) Step { return Step{err: err} }

// Script picks the step for a request. It is never called concurrently.
type Script func(Request) Step

// Steps is the script that takes one step for each tool result so far, and repeats the last.
func Steps(steps ...Step) Script {
	return func(r Request) Step { return steps[min(len(r.Results), len(steps)-1)] }
}

// Server is a running scripted model.
type Server struct {
	URL string // with no path

	mu       sync.Mutex
	script   Script
	requests []Request
}

// Start serves a script until the test ends.
func Start(t testing.TB, script Script) *Server {
	s := &Server{script: script}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Play replaces the script.
func (s *Server) Play(script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = script
}

// Requests returns the requests that the script has answered.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	api, known := apiFor(r.URL.Path)
	var sent body
	if !known || json.NewDecoder(r.Body).Decode(&sent) != nil {
		http.NotFound(w, r)
		return
	}
	request := sent.neutral()
	request.Key = strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") + r.Header.Get("X-Api-Key") + r.Header.Get("X-Goog-Api-Key")
	step, id := s.next(request)
	if step.err != "" {
		api.refuse(w, step.err)
		return
	}
	whole, events := api.reply(reply{id: id, model: request.Model, text: step.text, call: toolCall(api.name, request, step)})
	if !sent.Stream && !strings.Contains(r.URL.Path, ":stream") {
		writeJSON(w, http.StatusOK, whole)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
	if api.name == chatAPI {
		fmt.Fprint(w, "data: [DONE]\n\n")
	}
}

func (s *Server) next(request Request) (step Step, id string) {
	if len(request.Tools) == 0 {
		return Say("ok"), "side" // a CLI's own errand, such as naming the session
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	request.At = time.Now()
	s.requests = append(s.requests, request)
	return s.script(request), fmt.Sprint("step", len(s.requests))
}

// object is a JSON object on its way out.
type object map[string]any

func encode(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

func writeJSON(w http.ResponseWriter, status int, value object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, encode(value))
}
