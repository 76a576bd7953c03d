package store

import (
	"context"
	"errors"
	"os"
	"strings"
)

// Each visits every user's lessons in a store that exists, even while a server writes to it.
func Each(ctx context.Context, location string, visit func(user string, lessons []byte) error) (err error) {
	if !strings.Contains(location, "://") {
		if _, err := os.Stat(location); err != nil {
			return err
		}
	}
	s, err := Open(ctx, location)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	rows, err := s.reader.QueryContext(ctx, `SELECT name, lessons FROM purport_users ORDER BY name`)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }() // Err has told of any failure
	for rows.Next() {
		var user string
		var lessons []byte
		if err := rows.Scan(&user, &lessons); err != nil {
			return err
		}
		if err := visit(user, lessons); err != nil {
			return err
		}
	}
	return rows.Err()
}
