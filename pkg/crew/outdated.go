package crew

import (
	"errors"
	"reflect"
)

// ErrOutdated stops work that would go on under a configuration that the user has since changed.
var ErrOutdated = errors.New("the configuration has changed")

// WatchConfig has the crew refuse calls with ErrOutdated once the configuration's files change.
func (c *Crew) WatchConfig() { c.watching.Store(true) }

// Outdated stays true once it has been, even if the files are changed back.
func (c *Crew) Outdated() bool {
	if c.watching.Load() && !c.outdated.Load() && c.Config.Outdated() && !c.outdated.Swap(true) {
		c.Log.Log().Msg("the configuration has changed; it is read again once the steps under way have ended")
	}
	return c.outdated.Load()
}

// Inherit takes over the benches of an outdated crew that has finished, and reports whether it did: not if drivers.yaml has changed.
func (c *Crew) Inherit(old *Crew) bool {
	same := reflect.DeepEqual(c.Config.Drivers, old.Config.Drivers)
	if same {
		for name, m := range c.members {
			m.benches = old.members[name].benches
		}
	}
	return same
}
