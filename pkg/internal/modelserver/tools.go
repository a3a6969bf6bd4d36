package modelserver

import (
	"slices"
	"strings"
)

// call is a tool call. A tool takes either arguments or free text.
type call struct {
	name  string
	args  object
	input string
}

// toolCall words a step for the CLI that is asking, whether or not it offered the tool. It is nil for an answer.
func toolCall(api string, request Request, step Step) *call {
	switch {
	case step.question != "":
		options := []object{{"label": "red", "description": "A warm one"}, {"label": "blue", "description": "A cool one"}}
		return &call{name: "AskUserQuestion", args: object{"questions": []object{{"question": step.question, "header": "Choice", "options": options, "multiSelect": false}}}}
	case step.read != "":
		return readCall(api, request, step.read)
	case step.command != "" && api == responsesAPI:
		return &call{name: "exec_command", args: object{"cmd": step.command}}
	case step.command != "":
		name := map[string]string{chatAPI: "bash", messagesAPI: "Bash", googleAPI: "run_shell_command"}[api]
		return &call{name: name, args: object{"command": step.command, "description": "Run a command"}}
	case step.path == "":
		return nil
	case api == responsesAPI:
		lines := "+" + strings.ReplaceAll(strings.TrimSuffix(step.text, "\n"), "\n", "\n+")
		return &call{name: "apply_patch", input: "*** Begin Patch\n*** Add File: " + step.path + "\n" + lines + "\n*** End Patch\n"}
	case api == messagesAPI:
		return &call{name: "Write", args: object{"file_path": step.path, "content": step.text}}
	case api == googleAPI:
		return &call{name: "write_file", args: object{"file_path": step.path, "content": step.text}}
	case isCopilot(request):
		return &call{name: "create", args: object{"path": step.path, "file_text": step.text}}
	}
	return &call{name: "write", args: object{"filePath": step.path, "content": step.text}}
}

func readCall(api string, request Request, path string) *call {
	switch {
	case api == responsesAPI:
		return toolCall(api, request, Shell("cat '"+path+"'"))
	case api == messagesAPI:
		return &call{name: "Read", args: object{"file_path": path}}
	case api == googleAPI:
		return &call{name: "read_file", args: object{"file_path": path}}
	case isCopilot(request):
		return &call{name: "view", args: object{"path": path}}
	}
	return &call{name: "read", args: object{"filePath": path}}
}

// isCopilot tells Copilot from opencode, which speaks the same API.
func isCopilot(request Request) bool { return slices.Contains(request.Tools, "view") }
