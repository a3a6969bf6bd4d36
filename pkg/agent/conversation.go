package agent

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"pawl/pkg/task"
)

// conversationLife is how long Pawl keeps a conversation that its CLI does not keep itself.
const conversationLife = 30 * 24 * time.Hour

// A session's id goes into arguments and paths, and comes from a process that the model can tamper with.
var sessionID = lazyRegexp(`^[a-z0-9][\w-]{0,99}$`)

// SetID records the CLI's name for the conversation. The first stands: later ones may be a sub-agent's.
func (s *Session) SetID(id string) {
	if s.id == "" && id != "" && sessionID().MatchString(id) {
		s.id = id
	}
}

// resume makes the call in its earlier conversation, or in a new one if that cannot be taken up.
func (a *Agent) resume(ctx context.Context, call Call) Result {
	if id := call.Session.ID; a.driver.Capabilities.Resume && call.Session.Agent == a.name && sessionID().MatchString(id) {
		if _, taken := a.resumed.LoadOrStore(id, true); !taken {
			defer a.resumed.Delete(id)
			resumed := call
			resumed.Prompt += "\n\nThe working folder is now " + call.Dir + ". Use no other, whatever was said earlier in this conversation, and read files again.\n"
			if result := a.run(ctx, resumed); result.Failure != Crashed || result.began {
				return result
			}
		}
	}
	call.Session = task.Session{}
	return a.run(ctx, call)
}

// conversation names the call's conversation, and adds the call's usage to it.
func (s *Session) conversation() task.Session {
	sum := s.earlier
	if sum.ID = s.id; s.usage.InputTokens != nil {
		sum.InputTokens, sum.OutputTokens = sum.InputTokens+*s.usage.InputTokens, sum.OutputTokens+*s.usage.OutputTokens
	}
	if s.usage.USD != nil {
		sum.USD += *s.usage.USD
	}
	return sum
}

// TokensInAll replaces the token counts, from a report that covers the whole conversation.
func (s *Session) TokensInAll(input, output int64) {
	if input <= 0 && output <= 0 {
		return
	}
	if input > s.earlier.InputTokens { // or else the CLI has begun its count again
		input, output = input-s.earlier.InputTokens, output-s.earlier.OutputTokens
	}
	s.usage.InputTokens, s.usage.OutputTokens = nil, nil
	s.AddTokens(input, output)
}

// CostInAll is TokensInAll for the cost.
func (s *Session) CostInAll(usd float64) {
	if usd > s.earlier.USD {
		usd -= s.earlier.USD
	}
	s.usage.USD = nil
	s.AddCost(usd)
}

// shelf returns where a conversation is kept between calls, for a CLI whose home lasts for only one.
func (a *Agent) shelf(call Call, id string) (dir string, needed bool) {
	return filepath.Join("conversations", id), a.driver.Conversations != "" && call.Policy.Cache != "" && id != ""
}

// unshelve and shelve may fail, at the cost of a new conversation.
func (a *Agent) unshelve(call Call, scratch string) {
	if dir, needed := a.shelf(call, call.Session.ID); needed {
		copyFolder(call.Policy.Cache, dir, scratch, a.driver.Conversations)
	}
}

func (a *Agent) shelve(call Call, scratch, id string) {
	dir, needed := a.shelf(call, id)
	if !needed {
		return
	}
	if cache, err := os.OpenRoot(call.Policy.Cache); err == nil {
		defer cache.Close()
		entries, _ := fs.ReadDir(cache.FS(), filepath.Dir(dir))
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && (entry.Name() == id || time.Since(info.ModTime()) > conversationLife) {
				_ = cache.RemoveAll(filepath.Join(filepath.Dir(dir), entry.Name()))
			}
		}
	}
	copyFolder(scratch, a.driver.Conversations, call.Policy.Cache, dir)
}

// copyFolder copies regular files. Agents write under both roots, so it follows no link out of either.
func copyFolder(fromRoot, from, toRoot, to string) {
	const largest = 64 << 20
	source, err := os.OpenRoot(fromRoot)
	if err != nil {
		return
	}
	defer source.Close()
	target, err := os.OpenRoot(toRoot)
	if err != nil {
		return
	}
	defer target.Close()
	from = filepath.ToSlash(from)
	_ = fs.WalkDir(source.FS(), from, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		copied := filepath.Join(to, path[len(from):])
		if entry.IsDir() {
			return target.MkdirAll(copied, 0o700)
		}
		if info, err := entry.Info(); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
			return err
		}
		data, err := source.ReadFile(path)
		if err != nil {
			return err
		}
		return target.WriteFile(copied, data, 0o600)
	})
}
