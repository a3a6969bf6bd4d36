package doctor

import (
	"context"
	"errors"
	"fmt"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/ledger"
	"pawl/pkg/sandbox"
	"pawl/pkg/workspace"
)

// oldestGit is the first whose merge-tree writes a tree.
const oldestGit = 38

// Config checks what came of loading the configuration.
func Config(home config.Home, err error) Check {
	if fault, ok := errors.AsType[*config.Error](err); ok {
		place := fault.File
		if fault.Line > 0 {
			place += fmt.Sprintf(":%d", fault.Line)
		}
		return Check{"config", Broken, place + ": " + fault.Problem, fault.Mend}
	} else if err != nil {
		return Fault("config", err)
	}
	return Good("config", "%s", home.ConfigDir())
}

// Git checks that git is there, and new enough.
func Git(ctx context.Context) Check {
	version, err := git.Version(ctx)
	if err != nil {
		return Fault("git", err)
	}
	var major, minor int
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err == nil && (major < 2 || major == 2 && minor < oldestGit) {
		return Check{"git", Broken, version + " is too old", fmt.Sprintf("Install git 2.%d or later.", oldestGit)}
	}
	return Good("git", "%s", version)
}

// Sandbox checks what confines agents and tests.
func Sandbox(mode string) Check {
	box, err := sandbox.New(sandbox.Options{Mode: sandbox.Mode(mode)})
	if err != nil {
		return Fault("sandbox", err)
	}
	check := Good("sandbox", "%s", box.Describe())
	if !box.Active() {
		check.Level = Warning
	}
	return check
}

// Disk checks the room for workspaces and for the ledger.
func Disk(home config.Home, system config.System) Check {
	least := int64(-1)
	for _, dir := range []string{system.WorkspaceDir, home.DataDir()} {
		free, known := workspace.FreeMB(dir)
		switch {
		case !known:
			return Check{"disk", Warning, "cannot tell how much room there is at " + dir, "Make sure that its drive is there."}
		case free < int64(system.MinFreeDiskMB):
			return Check{"disk", Broken, fmt.Sprintf("%d MB free at %s, and min_free_disk_mb is %d", free, dir, system.MinFreeDiskMB),
				"Free some room, or move `workspace_dir` in system.yaml to another drive."}
		case least < 0 || free < least:
			least = free
		}
	}
	return Good("disk", "%.1f GB free", float64(least)/1024)
}

// Ledger checks that the ledger opens, and is sound.
func Ledger(ctx context.Context, home config.Home) Check {
	l, err := ledger.Open(ctx, home.Database())
	if err == nil {
		err = errors.Join(l.Check(ctx), l.Close())
	}
	if err != nil {
		return Check{"ledger", Broken, err.Error(),
			"If the file is damaged, move " + home.Database() + " aside and put a backup in its place, or let Pawl start a new one. Your commits are safe in git."}
	}
	return Good("ledger", "%s", home.Database())
}
