package ledger

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"
)

// querier is the database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each runs a query and visits every row, read into the columns that fields points at.
func each[T any](ctx context.Context, q querier, fields func(*T) []any, visit func(T) error, query string, args ...any) error {
	// A context that can be cancelled costs the driver a goroutine for every row.
	rows, err := q.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return fmt.Errorf("cannot read the ledger: %w", err)
	}
	defer rows.Close()
	var row, zero T
	columns := fields(&row)
	for rows.Next() {
		row = zero
		if err := rows.Scan(columns...); err != nil {
			return fmt.Errorf("cannot read the ledger: %w", err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}

// all returns every row of a query; never nil, so that it is a list in JSON.
func all[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) ([]T, error) {
	list := []T{}
	err := each(ctx, q, fields, func(row T) error {
		list = append(list, row)
		return nil
	}, query, args...)
	return list, err
}

// first returns a query's first row, or the zero value when there is none.
func first[T any](ctx context.Context, q querier, fields func(*T) []any, query string, args ...any) (row T, err error) {
	list, err := all(ctx, q, fields, query, args...)
	if len(list) > 0 {
		row = list[0]
	}
	return row, err
}

func whole[T any](value *T) []any { return []any{value} }

// one is first for a single column.
func one[T any](ctx context.Context, q querier, query string, args ...any) (T, error) {
	return first(ctx, q, whole[T], query, args...)
}

// millis reads a column of Unix milliseconds.
type millis struct{ into *time.Time }

func (m millis) Scan(value any) error {
	n, _ := value.(int64)
	*m.into = time.UnixMilli(n)
	return nil
}

// jsonColumn reads a column of JSON.
type jsonColumn[T any] struct{ into *T }

func (j jsonColumn[T]) Scan(value any) error {
	text, _ := value.(string)
	return json.Unmarshal([]byte(text), j.into)
}

// toJSON encodes plain data, which cannot fail.
func toJSON[T any](value T) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// idList encodes ids as numbers for json_each, since an id's own JSON is text.
func idList[ID ~int64](ids []ID) string {
	numbers := make([]int64, len(ids))
	for i, id := range ids {
		numbers[i] = int64(id)
	}
	return toJSON(numbers)
}
