package config

import "os"

// Stopped reports whether the kill switch is set.
func (h Home) Stopped() bool {
	_, err := os.Lstat(h.KillSwitch())
	return err == nil
}
