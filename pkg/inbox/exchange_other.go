//go:build !linux && !darwin

package inbox

import "errors"

func exchange(_, _ string) error { return errors.ErrUnsupported }

// awaitWriters has nothing to do: Windows refuses to replace a file that an editor is writing.
func awaitWriters(string) {}
