// Package ledger is Pawl's memory: the one package that holds SQL.
//
// Several processes may use a ledger at once. Every write is one transaction that outlives the process once it returns.
// A power cut can lose the last few seconds of progress, but not what a person asked for, and never damages the file.
package ledger

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	_ "github.com/mattn/go-sqlite3" // the driver

	"pawl/pkg/secret"
	"pawl/pkg/task"
)

// Ledger is an open database. It is safe for concurrent use.
type Ledger struct {
	// Now is the clock.
	Now func() time.Time
	// Redact hides secrets in the free text that is stored.
	Redact func(string) string
	// BeforeWrite, if set, is called ahead of each transaction. Crash tests end the process there.
	BeforeWrite func()
	// Watch, if set, is told of each event that this process writes, once it is on disk.
	Watch func(task.Event)

	db   *sql.DB
	path string
	// writing queues this process's writers, which SQLite would otherwise put to sleep in turns.
	writing sync.Mutex
}

// Open opens the ledger at path, creating or migrating it as needed.
func Open(ctx context.Context, path string) (*Ledger, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// Immediate transactions, because one that reads and then writes fails at once if another writer got in between.
	const options = "?_busy_timeout=30000&_txlock=immediate&_foreign_keys=on&_synchronous=NORMAL&_stmt_cache_size=48"
	db, err := sql.Open("sqlite3", "file:"+(&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()+options)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(4)
	db.SetMaxIdleConns(4)
	if err := migrate(ctx, db, path, migrations()); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the ledger %s: %w", path, err), db.Close())
	}
	return &Ledger{Now: time.Now, Redact: secret.NewRedactor().String, db: db, path: path}, nil
}

// Close closes the database.
func (l *Ledger) Close() error { return l.db.Close() }

// Today is the local date by the ledger's clock.
func (l *Ledger) Today() task.Day { return task.DayOf(l.Now()) }

// Check runs SQLite's own check of the file.
func (l *Ledger) Check(ctx context.Context) error {
	verdict, err := one[string](ctx, l.db, "PRAGMA quick_check(1)")
	if err == nil && verdict != "ok" {
		return errors.New(verdict)
	}
	return err
}

// txn is one write transaction. It keeps its first error, so that a series of statements needs one check.
type txn struct {
	*sql.Tx
	ctx    context.Context
	ledger *Ledger
	now    time.Time
	err    error
	events []task.Event
}

// write is never cut short: what happened has to be recorded, even during a stop.
func (l *Ledger) write(ctx context.Context, change func(*txn) error) error {
	ctx = context.WithoutCancel(ctx)
	l.writing.Lock()
	defer l.writing.Unlock()
	if l.BeforeWrite != nil {
		l.BeforeWrite()
	}
	begun, err := l.db.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("cannot write to the ledger: %w", err)
	}
	defer func() { _ = begun.Rollback() }()
	tx := &txn{Tx: begun, ctx: ctx, ledger: l, now: l.Now().Truncate(time.Millisecond)}
	if err := change(tx); err != nil {
		return err
	}
	if tx.err == nil {
		tx.err = begun.Commit()
	}
	if tx.err != nil {
		return fmt.Errorf("cannot write to the ledger: %w", tx.err)
	}
	if l.Watch != nil {
		for _, event := range tx.events {
			l.Watch(event)
		}
	}
	return nil
}

// writeFirmly is write for what exists nowhere else, and so must outlive a power cut.
func (l *Ledger) writeFirmly(ctx context.Context, change func(*txn) error) error {
	if err := l.write(ctx, change); err != nil {
		return err
	}
	return l.Flush()
}

// Flush makes every write so far outlive a power cut.
func (l *Ledger) Flush() error {
	// SQLite takes no lock on the log's own file, so closing it here drops none.
	log, err := os.OpenFile(l.path+"-wal", os.O_RDWR, 0)
	if err != nil {
		return err
	}
	return errors.Join(log.Sync(), log.Close())
}

// exec runs a statement and returns the id of the row that it inserted.
func (tx *txn) exec(statement string, args ...any) (id int64) {
	if tx.err != nil {
		return 0
	}
	var result sql.Result
	if result, tx.err = tx.ExecContext(tx.ctx, statement, args...); tx.err == nil {
		id, tx.err = result.LastInsertId()
	}
	return id
}

// keep remembers an error for the end of the transaction.
func (tx *txn) keep(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

func (l *Ledger) exec(ctx context.Context, statement string, args ...any) error {
	return l.write(ctx, func(tx *txn) error {
		tx.exec(statement, args...)
		return nil
	})
}
