package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"pawl/pkg/agent/drivers"
	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// wordsPiece bounds one read of a transcript.
const wordsPiece = 256 << 10

// Words is what an agent said in one piece of a call's transcript.
type Words struct {
	Text string `json:"text"`
	// From and Next are the piece's offsets in the transcript, and Size is that file's length now.
	From int64 `json:"from"`
	Next int64 `json:"next"`
	Size int64 `json:"size"`
}

// Words reads one of a task's calls from an offset on. A negative offset reads the last piece.
func (a *App) Words(ctx context.Context, id task.ID, callID, offset int64) (Words, error) {
	calls, err := a.Ledger.Calls(ctx, id)
	if err != nil {
		return Words{}, err
	}
	i := slices.IndexFunc(calls, func(c ledger.Call) bool { return c.ID == callID })
	if i < 0 {
		return Words{}, fmt.Errorf("%s made no call %d; %w", id, callID, ledger.ErrNotFound)
	}
	words, lines, err := readPiece(calls[i], offset)
	if errors.Is(err, os.ErrNotExist) {
		err = fmt.Errorf("the transcript has been pruned: %w", os.ErrNotExist)
	}
	words.Text = plain.Text(a.Redact(drivers.Words(a.Config.Drivers.Agents[calls[i].Agent].Driver, lines)))
	return words, err
}

// readPiece keeps to whole lines where it can, since a line is one event of the agent's.
func readPiece(call ledger.Call, offset int64) (Words, []byte, error) {
	file, err := os.Open(call.Transcript)
	if err != nil {
		return Words{}, nil, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return Words{}, nil, err
	}
	from := min(offset, size)
	if offset < 0 {
		from = max(size-wordsPiece, 0)
	}
	piece := make([]byte, min(size-from, wordsPiece))
	if _, err := io.ReadFull(io.NewSectionReader(file, from, size-from), piece); err != nil {
		return Words{}, nil, err
	}
	if offset < 0 && from > 0 {
		cut := bytes.IndexByte(piece, '\n') + 1
		from, piece = from+int64(cut), piece[cut:]
	}
	final := call.Outcome != "" && from+int64(len(piece)) == size
	if end := bytes.LastIndexByte(piece, '\n') + 1; !final && (end > 0 || len(piece) < wordsPiece) {
		piece = piece[:end]
	}
	return Words{From: from, Next: from + int64(len(piece)), Size: size}, piece, nil
}
