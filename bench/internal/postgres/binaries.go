package postgres

import (
	"errors"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/lamina-http/lamina/bench/internal/proc"
)

// ErrNotInstalled reports that there are no binaries to make a cluster from.
var ErrNotInstalled = errors.New("PostgreSQL's initdb was not found: install the server (apt-get install postgresql, " +
	"brew install postgresql), put its bin folder on PATH, or name a running server with --db")

// findBinaries returns the folder with initdb and postgres: from PATH, else the
// newest in the places where packages put it.
func findBinaries() (string, error) {
	if initdb, err := exec.LookPath("initdb"); err == nil {
		if initdb, err = filepath.EvalSymlinks(initdb); err == nil {
			return filepath.Dir(initdb), nil
		}
	}
	for _, pattern := range []string{
		"/usr/lib/postgresql/[1-9][0-9]/bin/initdb",
		"/usr/pgsql-[1-9][0-9]/bin/initdb",
		"/opt/homebrew/opt/postgresql*/bin/initdb",
		"/usr/local/opt/postgresql*/bin/initdb",
		`C:\Program Files\PostgreSQL\*\bin\initdb.exe`,
	} {
		if found, _ := filepath.Glob(pattern); len(found) > 0 {
			return filepath.Dir(slices.Max(found)), nil
		}
	}
	return "", ErrNotInstalled
}

// clusterOwner returns whom to run as: nil for ourselves, unless we are root,
// which PostgreSQL refuses.
func clusterOwner() (*proc.User, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	for _, name := range []string{"postgres", "nobody"} {
		account, err := user.Lookup(name)
		if err != nil {
			continue
		}
		uid, uidErr := strconv.ParseUint(account.Uid, 10, 32)
		gid, gidErr := strconv.ParseUint(account.Gid, 10, 32)
		if uidErr == nil && gidErr == nil {
			return &proc.User{UID: uint32(uid), GID: uint32(gid)}, nil
		}
	}
	return nil, errors.New("PostgreSQL does not run as root, and there is no user postgres or nobody to run it as")
}
