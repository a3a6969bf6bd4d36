package sandbox

import (
	"fmt"
	"strings"
)

// In a profile the last rule that matches decides. Names stay visible, as resolving a path needs them.
const (
	seatbeltBase = `(version 1)
(allow default)
(deny file-write*)
(allow file-write* (literal "/dev/null" "/dev/zero" "/dev/ptmx" "/dev/dtracehelper") (subpath "/dev/fd") (regex #"^/dev/ttys"))
(deny appleevent-send)
(deny lsopen)
(deny network-outbound (remote unix-socket))
`
	seatbeltOnline = `(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
`
	// Agent CLIs keep their logins in the keychain, so only a call without the network is kept from it.
	seatbeltOffline = `(deny network-outbound (remote ip "*:*"))
(allow network-outbound (remote ip "localhost:*"))
(deny mach-lookup (global-name "com.apple.SecurityServer") (global-name "com.apple.securityd.xpc"))
`
)

// seatbeltArgs passes paths as parameters, so that none needs quoting in the profile.
func seatbeltArgs(rules []rule, _ string, network bool) []string {
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	if network {
		profile.WriteString(seatbeltOnline)
	} else {
		profile.WriteString(seatbeltOffline)
	}
	var args []string
	for i, r := range rules {
		read, write := "deny", "deny"
		switch r.access {
		case link:
			continue
		case writable:
			read, write = "allow", "allow"
		case readable:
			read = "allow"
		}
		args = append(args, "-D", fmt.Sprintf("P%d=%s", i, r.path))
		where := fmt.Sprintf(`(subpath (param "P%d"))`, i)
		fmt.Fprintf(&profile, "(%s file-read-data %s)\n(%s file-write* %s)\n", read, where, write, where)
		// The shared /tmp holds the sockets of ssh-agent and launchd.
		if r.access == writable && r.path != "/private/tmp" {
			fmt.Fprintf(&profile, "(allow network-outbound (remote unix-socket %s))\n", where)
		}
	}
	return append(args, "-p", profile.String())
}
