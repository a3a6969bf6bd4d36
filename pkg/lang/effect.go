package lang

import (
	"path"
	"strings"
)

// Effect says how the code acts on the machine, or "" if no sign of that is found. A mutant of such code
// could delete the wrong file, so the signs err on the side of care.
func (f *File) Effect() string {
	for i, t := range f.tokens {
		names := []string{t.text}
		switch {
		case f.Language == Shell:
			names = strings.FieldsFunc(t.text, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`()|;&", r) })
		case t.kind == quoted && (f.is(i-1, "from", "import") || f.is(i-2, "require", "import", "__import__", "import_module") || f.is(t.parent-1, "import") || f.is(i-2, "import")):
			names = []string{strings.TrimPrefix(strings.Trim(t.text, "\"'`"), "node:")}
		case t.kind != word:
			continue
		}
		for _, name := range names {
			if effect := f.effectOf(name, i); effect != "" {
				return effect
			}
		}
	}
	return ""
}

const (
	deletes  = "deletes files"
	spawns   = "starts processes"
	connects = "uses the network"
)

func (f *File) effectOf(name string, i int) string {
	if f.Language == Shell {
		return shellEffect(path.Base(name))
	}
	member := f.is(i-1, ".", "::")
	ofSystem := member && f.is(i-2, "os", "fs", "File", "Files", "Directory", "syscall", "unix", "shutil", "promises", "fsp", "Deno", "process") ||
		!member && (f.Language == C && f.is(i+1, "(") || f.is(f.statementStart(i)+1, "os"))
	switch lower := strings.ToLower(name); {
	case oneOf(lower, "rmtree", "unlink", "unlinkat", "unlinksync", "rmdir", "rmdirsync", "rmsync", "removedirs", "remove_file", "remove_dir", "remove_dir_all", "deleteifexists", "deletedirectory", "deletefile", "rimraf", "fs-extra", "send2trash"),
		ofSystem && oneOf(lower, "remove", "removeall", "rm", "delete", "truncate", "rename", "move"),
		name == "rm" && f.Language.script(), lower == "delete" && member && f.is(i+2, ")", "true") && oneOf(f.Language, Java, CSharp):
		return deletes
	case oneOf(lower, "subprocess", "os/exec", "child_process", "execa", "shelljs", "popen", "processbuilder", "processstartinfo", "getruntime", "startprocess", "posix_spawn", "pexpect", "create_subprocess_exec", "create_subprocess_shell"),
		ofSystem && (hasAnyPrefix(lower, "exec", "spawn", "kill", "createprocess") || oneOf(lower, "system", "fork", "forkexec", "command")),
		name == "Command" && f.Language == Rust && strings.Contains(f.src, "process"), name == "Process" && f.is(i+2, "Start"):
		return spawns
	case f.isNetwork(name, i):
		return connects
	}
	return ""
}

func (f *File) isNetwork(name string, i int) bool {
	imported := f.tokens[i].kind == quoted || f.is(i-1, "import", "from") || f.is(i-1, ",") && f.is(f.statementStart(i), "import")
	switch {
	case imported && name == "urllib":
		return !f.is(i+2, "parse")
	case imported:
		return hasAnyPrefix(name, "net/http", "net/smtp", "net/rpc", "google.golang.org/grpc") || oneOf(name, "net", "http", "https", "http2", "tls", "dgram", "axios", "got", "undici", "node-fetch", "ws",
			"socket", "requests", "httpx", "aiohttp", "urllib3", "smtplib", "ftplib", "paramiko", "boto3")
	}
	return oneOf(name, "XMLHttpRequest", "WebSocket", "TcpStream", "TcpListener", "UdpSocket", "reqwest", "ureq", "HttpClient", "HttpURLConnection", "WebClient", "TcpClient", "Socket", "ServerSocket", "curl_easy_init", "urlopen", "open_connection") ||
		f.is(i+1, "(") && !f.is(i-1, ".") && (name == "fetch" && f.Language.script() || name == "socket" && f.Language == C)
}

func shellEffect(command string) string {
	switch {
	case oneOf(command, "rm", "rmdir", "unlink", "shred", "mv", "dd", "truncate", "-delete", "mkfs"):
		return deletes
	case oneOf(command, "curl", "wget", "ssh", "scp", "rsync", "nc", "ftp"):
		return connects
	case oneOf(command, "eval", "exec", "-exec", "xargs", "sudo", "kill", "pkill", "killall", "nohup", "sh", "bash", "git", "docker", "kubectl", "systemctl", "make", "npm", "pip", "python", "python3", "node", "chmod", "chown", "aws", "terraform"):
		return spawns
	}
	return ""
}
