package telegram

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/go-telegram/bot/models"

	"pawl/pkg/internal/testenv"
)

func (r *rig) addRemote() (dir string) {
	dir = filepath.Join(r.world.Root, "remote.git")
	r.world.Git("clone", "-q", "--bare", ".", dir)
	r.world.Git("remote", "add", "origin", dir)
	return dir
}

func TestGitCommandsRunInOrder(t *testing.T) {
	r := newRig(t)
	remote := r.addRemote()
	r.start()
	for i := range 3 {
		r.world.Write(testenv.Files{"NOTES.md": fmt.Sprint(i)})
		r.say("/git calc commit Notes")
		r.say("/git calc push")
		r.until("both replies", func() bool { return len(r.messages) == 2*i+2 })
		r.same(r.world.Git("-C", remote, "rev-parse", "main"), r.world.Git("rev-parse", "main"))
	}
	r.same(len(r.sent("Pushed 1 commit")), 3)
}

func TestAGitCommandThatAKillCutOffIsAskedAboutOnce(t *testing.T) {
	r := newRig(t)
	remote := r.addRemote()
	hook := "#!/bin/sh\nmkdir began || exit 0\nwhile [ -f hold ]; do sleep 0.05; done\nexit 1\n"
	testenv.Files{"hold": ""}.Write(t, remote)
	r.check(os.WriteFile(filepath.Join(remote, "hooks", "pre-receive"), []byte(hook), 0o755))
	r.world.Commit("Mine", testenv.Files{"mine.txt": "x\n"})
	kill := r.spawn()
	r.say("/git calc push")
	r.until("the push to begin", func() bool {
		_, err := os.Stat(filepath.Join(remote, "began"))
		return err == nil
	})
	r.settle()
	kill()
	r.check(os.Remove(filepath.Join(remote, "hold")))

	stop := r.start()
	question := r.expect("may have been done already", "/git calc push")
	r.same(r.press(owner, question, "Run it"), "Confirmed")
	r.has(r.press(owner, question, "Run it"), "already answered")
	r.expect("Pushed 1 commit")
	r.settle()
	stop()
	r.start()
	r.settle()
	r.same(len(r.sent("may have been done already")), 0)
}

func TestATypedAnswerToACardGoesByTelegramsClock(t *testing.T) {
	r := newRig(t, "land: approve")
	r.skew = -time.Minute
	r.scheduledRun("alpha")
	r.start()
	r.expect("May this land?")
	r.settle()
	answer := from(owner, "/approve t1")
	answer.Date -= 60
	r.push(models.Update{Message: answer})
	r.expect("t1 is committed")
}
