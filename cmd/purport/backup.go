package main

import (
	"github.com/spf13/cobra"

	"github.com/purport/purport/internal/server/store"
)

func newBackupCommand() *cobra.Command {
	var path, output string
	cmd := withAction(&cobra.Command{
		Use:   "backup -o FILE",
		Short: "Copy a server's SQLite store of lessons, even while it runs",
		Long: `Copy a server's SQLite store of lessons, even while it runs.

The copy is a store itself, with every lesson acknowledged before the command began.
To restore it, stop the server, delete the store with its -wal and -shm files, and
put the copy in its place. For PostgreSQL, use pg_dump.`,
		Example: "  purport backup --store purport.db -o monday.db",
		Args:    cobra.NoArgs,
	}, func(c *call, _ []string) error {
		users, err := store.Backup(c.interruptible(), path, output)
		if err == nil {
			c.print(map[string]any{"output": output, "users": users}, "Wrote %s. Users in it: %d.\n", output, users)
		}
		return err
	})
	cmd.Flags().StringVar(&path, "store", defaultStore, "`PATH` of the SQLite store")
	cmd.Flags().StringVarP(&output, "output", "o", "", "`FILE` to write")
	requireFlags(cmd, "output")
	return cmd
}
