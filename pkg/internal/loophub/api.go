package loophub

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"
)

const (
	// pageSize is small, so that a few issues take several pages.
	pageSize  = 2
	bodyLimit = 65_536
)

// Issue is an issue or, with PullRequest, a pull request as the list of issues shows it.
type Issue struct {
	Number      int       `json:"number"`
	URL         string    `json:"html_url"`
	Title       string    `json:"title"`
	Body        string    `json:"body"`
	State       string    `json:"state"`
	Repository  string    `json:"repository_url,omitempty"`
	PullRequest *struct{} `json:"pull_request,omitempty"`
	Label       string    `json:"-"`
}

// Ref is one end of a pull request.
type Ref struct {
	Ref string `json:"ref"`
	SHA string `json:"sha"`
}

// Pull is a pull request.
type Pull struct {
	Number   int    `json:"number"`
	URL      string `json:"html_url"`
	Title    string `json:"title"`
	Body     string `json:"body"`
	State    string `json:"state"`
	Draft    bool   `json:"draft"`
	MergedAt string `json:"merged_at,omitempty"`
	Head     Ref    `json:"head"`
	Base     Ref    `json:"base"`
}

// AddIssue returns the new issue's address.
func (h *Hub) AddIssue(issue Issue) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if issue.Number = len(h.issues) + 1; issue.State == "" {
		issue.State = "open"
	}
	issue.URL = fmt.Sprintf("%s/acme/calc/issues/%d", h.URL, issue.Number)
	h.issues = append(h.issues, issue)
	return issue.URL
}

// EditIssue gives an issue a new body.
func (h *Hub) EditIssue(number int, body string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.issues[number-1].Body = body
}

// Pulls lists every pull request, the oldest first. An open one's head follows its branch.
func (h *Hub) Pulls() (pulls []Pull) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, p := range h.pulls {
		if p.State == "open" {
			p.Head.SHA = h.Git("rev-parse", "--verify", p.Head.Ref)
		}
		pulls = append(pulls, *p)
	}
	return pulls
}

// Change edits a pull request, as a person would.
func (h *Hub) Change(number int, change func(*Pull)) {
	h.Pulls()
	h.mu.Lock()
	defer h.mu.Unlock()
	change(h.pulls[number-1])
}

func reply(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(value)
}

// Refuse answers with an error that has its reason at the top.
func Refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, map[string]string{"message": message})
}

// Invalid answers with a 422 that has its reason in the list of errors.
func Invalid(w http.ResponseWriter, reason string) {
	reply(w, http.StatusUnprocessableEntity, map[string]any{"message": "Validation Failed", "errors": []map[string]string{{"code": "custom", "message": reason}}})
}

func (h *Hub) routeAPI() {
	h.routes.HandleFunc(ListIssues, h.listIssues)
	h.routes.HandleFunc(ListIssues+"/{number}", func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		replyOne(w, r, h.issues)
	})
	h.routes.HandleFunc(CreatePull, h.createPull)
	h.routes.HandleFunc("GET /api/repos/acme/calc/pulls/{number}", func(w http.ResponseWriter, r *http.Request) { replyOne(w, r, h.Pulls()) })
	h.routes.HandleFunc("GET /api/repos/acme/calc/pulls", func(w http.ResponseWriter, r *http.Request) {
		reply(w, http.StatusOK, slices.DeleteFunc(h.Pulls(), func(p Pull) bool {
			return "acme:"+p.Head.Ref != r.FormValue("head") || p.State != "open" && r.FormValue("state") != "all"
		}))
	})
	h.routes.HandleFunc("PATCH /api/repos/acme/calc/pulls/{number}", func(w http.ResponseWriter, r *http.Request) {
		var fields map[string]string
		if err := json.NewDecoder(r.Body).Decode(&fields); err != nil || len(fields) != 1 || fields["body"] == "" {
			h.t.Errorf("more than the body was edited: %v, %v", fields, err)
		}
		number, _ := strconv.Atoi(r.PathValue("number"))
		h.Change(number, func(p *Pull) { p.Body = fields["body"] })
		replyOne(w, r, h.Pulls())
	})
	h.routes.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			h.t.Errorf("nothing should ask for %s %s", r.Method, r.URL)
		}
		Refuse(w, http.StatusNotFound, "Not Found")
	})
}

func replyOne[T any](w http.ResponseWriter, r *http.Request, list []T) {
	if number, _ := strconv.Atoi(r.PathValue("number")); number >= 1 && number <= len(list) {
		reply(w, http.StatusOK, list[number-1])
		return
	}
	Refuse(w, http.StatusNotFound, "Not Found")
}

func (h *Hub) listIssues(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	defer h.mu.Unlock()
	found := slices.DeleteFunc(slices.Clone(h.issues), func(i Issue) bool { return i.Label != r.FormValue("labels") || i.State != r.FormValue("state") })
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = max(page, 1)
	if found = found[min((page-1)*pageSize, len(found)):]; len(found) > pageSize {
		found = found[:pageSize]
		w.Header().Set("Link", fmt.Sprintf(`<%s/api/repositories/1/issues?page=%d>; rel="next"`, h.URL, page+1))
	}
	reply(w, http.StatusOK, found)
}

// createPull lets a branch have any number of pull requests, so that only the care of its caller keeps that to one.
func (h *Hub) createPull(w http.ResponseWriter, r *http.Request) {
	var asked struct {
		Title, Body, Head, Base string
		Draft                   bool
	}
	_ = json.NewDecoder(r.Body).Decode(&asked)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch ahead := h.Git("rev-list", "--count", asked.Base+".."+asked.Head); {
	case ahead == "" || asked.Title == "":
		Invalid(w, "head, base or title is invalid")
	case ahead == "0":
		Invalid(w, "No commits between "+asked.Base+" and "+asked.Head)
	case utf8.RuneCountInString(asked.Body) > bodyLimit:
		Invalid(w, "body is too long (maximum is 65536 characters)")
	default:
		number := len(h.pulls) + 1
		made := &Pull{
			Number: number, URL: fmt.Sprintf("%s/acme/calc/pull/%d", h.URL, number), Title: asked.Title, Body: asked.Body, State: "open", Draft: asked.Draft,
			Head: Ref{asked.Head, h.Git("rev-parse", asked.Head)}, Base: Ref{Ref: asked.Base},
		}
		h.pulls = append(h.pulls, made)
		reply(w, http.StatusCreated, made)
	}
}
