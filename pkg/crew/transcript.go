package crew

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// transcriptLimit keeps an agent that prints without end from filling the disk.
const transcriptLimit = 1 << 30

const (
	transcriptSuffix = ".log"
	promptSuffix     = ".prompt.md"
)

// newTranscript creates the file for a call's output, with the prompt beside it.
func (c *Crew) newTranscript(job Job) (*os.File, error) {
	if err := os.MkdirAll(c.Artifacts, 0o700); err != nil {
		return nil, err
	}
	label := string(job.Role)
	if len(job.Tasks) > 0 {
		label = job.Tasks[0].String() + "-" + label
	}
	stem := filepath.Join(c.Artifacts, fmt.Sprintf("%04d-%s", c.transcripts.Add(1), label))
	if err := os.WriteFile(stem+promptSuffix, []byte(job.Prompt), 0o600); err != nil {
		return nil, err
	}
	return os.OpenFile(stem+transcriptSuffix, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

func discard(transcript *os.File) error {
	stem := strings.TrimSuffix(transcript.Name(), transcriptSuffix)
	return errors.Join(transcript.Close(), os.Remove(transcript.Name()), os.Remove(stem+promptSuffix))
}

// capped drops what is written past a limit.
type capped struct {
	to   io.Writer
	left int
}

func (c *capped) Write(data []byte) (int, error) {
	kept := data[:min(len(data), c.left)]
	c.left -= len(kept)
	_, err := c.to.Write(kept)
	return len(data), err
}
