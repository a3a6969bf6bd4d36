package sandbox

import "os"

// bubblewrapArgs leaves out --new-session, as package proc has already taken the terminal away.
func bubblewrapArgs(rules []rule, dir string, network bool) []string {
	args := []string{
		"--unshare-pid", "--unshare-ipc", "--die-with-parent", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
	}
	if !network {
		args = append(args, "--unshare-net")
	}
	for _, r := range rules {
		switch {
		case r.access == link:
			args = append(args, "--symlink", r.source, r.path)
		case r.access == writable:
			args = append(args, "--bind", r.path, r.path)
		case r.access == readable:
			args = append(args, "--ro-bind", r.path, r.path)
		case r.isDir:
			args = append(args, "--tmpfs", r.path)
		case r.source != "":
			args = append(args, "--ro-bind", r.source, r.path)
		default: // an empty file upsets fewer tools than an unreadable one
			args = append(args, "--dev-bind", os.DevNull, r.path)
		}
	}
	return append(args, "--chdir", dir, "--")
}
