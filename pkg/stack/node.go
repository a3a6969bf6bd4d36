package stack

import (
	"encoding/json"
	"strings"
)

type packageFile struct {
	PackageManager  string            `json:"packageManager"`
	Workspaces      json.RawMessage   `json:"workspaces"`
	Scripts         map[string]string `json:"scripts"`
	Dependencies    map[string]string `json:"dependencies"`
	DevDependencies map[string]string `json:"devDependencies"`
}

func readPackage(p project) (file packageFile) {
	_ = json.Unmarshal([]byte(p.read("package.json")), &file) // the package manager reports a broken file better
	return file
}

func (f packageFile) uses(name string) bool {
	return f.Dependencies[name]+f.DevDependencies[name] != ""
}

func (f packageFile) hasTestScript() bool {
	return f.Scripts["test"] != "" && !strings.Contains(f.Scripts["test"], "no test specified")
}

// manager is how one package manager installs, runs a script and runs an installed program.
type manager struct{ name, install, exec string }

func managerOf(p project, file packageFile) manager {
	name, version, _ := strings.Cut(file.PackageManager, "@")
	switch {
	case p.has("pnpm-lock.yaml"):
		return manager{"pnpm", "pnpm install --frozen-lockfile", "pnpm exec"}
	case p.has("yarn.lock") && (p.has(".yarnrc.yml") || name == "yarn" && !strings.HasPrefix(version, "1.")):
		return manager{"yarn", "yarn install --immutable", "yarn run"}
	case p.has("yarn.lock"):
		return manager{"yarn", "yarn install --frozen-lockfile", "yarn run"}
	case p.has("bun.lock", "bun.lockb"):
		return manager{"bun", "bun install --frozen-lockfile", "bun run"}
	case p.has("package-lock.json", "npm-shrinkwrap.json"):
		return manager{"npm", "npm ci --no-audit --no-fund", "npx --no --"}
	case name == "pnpm" || p.has("pnpm-workspace.yaml"):
		return manager{"pnpm", "pnpm install --no-lockfile", "pnpm exec"}
	}
	return manager{"npm", "npm install --no-package-lock --no-audit --no-fund", "npx --no --"}
}

func testedNodeStack(p project) Stack {
	if !readPackage(p).hasTestScript() {
		return Stack{}
	}
	return nodeStack(p)
}

func nodeStack(p project) Stack {
	if !p.has("package.json") {
		return Stack{}
	}
	file := readPackage(p)
	m := managerOf(p, file)
	return Stack{Name: "Node (" + m.name + ")", Setup: m.install, Verify: all(rebuild(file, m), typeCheck(p, file, m), nodeTests(p, file, m))}
}

// rebuild repeats a script by which the install builds the project, or the tests would see what an older commit built.
func rebuild(file packageFile, m manager) string {
	for _, script := range []string{"prepare", "postinstall"} {
		if text := file.Scripts[script]; text != "" && (strings.Contains(text, "build") || !containsAny(text, "husky", "lefthook", "git-hooks", "hooksPath", "patch-package", "install")) {
			return m.name + " run " + script
		}
	}
	return ""
}

func typeCheck(p project, file packageFile, m manager) string {
	for _, script := range []string{"typecheck", "type-check", "check-types", "check:types"} {
		if file.Scripts[script] != "" {
			return m.name + " run " + script
		}
	}
	if !p.has("tsconfig.json") || !file.uses("typescript") {
		return ""
	}
	if strings.Contains(p.read("tsconfig.json"), `"references"`) {
		return m.exec + " tsc -b" // --noEmit would check none of the referenced projects
	}
	return m.exec + " tsc --noEmit"
}

func nodeTests(p project, file packageFile, m manager) string {
	switch {
	case file.hasTestScript() && m.name == "npm" && containsAny(file.Scripts["posttest"], "audit", "aud "):
		// An audit needs the network. The flag that leaves out posttest leaves out pretest too.
		return all(when(file.Scripts["pretest"] != "", "npm run pretest"), "npm run test --ignore-scripts")
	case file.Scripts["test"] == "react-scripts test": // it would watch for ever
		return m.name + " run test" + when(m.name == "npm", " --") + " --watchAll=false"
	case file.hasTestScript():
		return m.name + " run test"
	case file.uses("vitest"):
		return m.exec + " vitest run --passWithNoTests"
	case file.uses("jest"):
		return m.exec + " jest --passWithNoTests"
	case file.uses("mocha"):
		return m.exec + " mocha"
	case m.name == "npm" && file.Workspaces != nil:
		return "npm run test --workspaces --if-present"
	case m.name == "pnpm" && strings.Contains(p.read("pnpm-workspace.yaml"), "packages:"):
		return "pnpm -r --if-present run test"
	case m.name == "bun":
		return "bun test"
	}
	return "node --test"
}
