package crew

import "errors"

// ErrOutdated stops work that would go on under a configuration that the user has since changed.
var ErrOutdated = errors.New("the configuration has changed")

// WatchConfig has the crew refuse calls with ErrOutdated once the configuration's files change.
func (c *Crew) WatchConfig() { c.watching.Store(true) }

// Outdated stays true once it has been, even if the files are changed back.
func (c *Crew) Outdated() bool {
	if c.watching.Load() && !c.outdated.Load() && c.Config.Outdated() {
		c.outdated.Store(true)
	}
	return c.outdated.Load()
}
