package ledger

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var embedded embed.FS

func migrations() fs.FS {
	files, _ := fs.Sub(embedded, "migrations")
	return files
}

// migrate brings a ledger to this program's format, after copying it to <path>.v<format>.bak.
// Each migration ends by setting user_version to its number, so that an up-to-date ledger costs one read.
func migrate(ctx context.Context, db *sql.DB, path string, files fs.FS) error {
	steps, err := fs.ReadDir(files, ".")
	if err != nil {
		return err
	}
	if version, err := one[int](ctx, db, "PRAGMA user_version"); err == nil && version == len(steps) {
		return nil
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	version, err := one[int](ctx, db, "PRAGMA user_version")
	switch {
	case err != nil:
		return fmt.Errorf("%w; restore it from a backup, or move it away to start with an empty one", err)
	case version > len(steps):
		return fmt.Errorf("a newer Pawl wrote it (format %d; this one knows %d), so upgrade Pawl", version, len(steps))
	case version == len(steps):
		return nil
	case version > 0:
		backup := fmt.Sprintf("%s.v%d.bak", path, version)
		_ = os.Remove(backup)
		if _, err := db.ExecContext(ctx, "VACUUM INTO ?", backup); err != nil {
			return fmt.Errorf("cannot back it up before its migration: %w", err)
		}
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files)
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
