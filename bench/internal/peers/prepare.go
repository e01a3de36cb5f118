package peers

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/lamina-http/lamina/bench/internal/proc"
)

// MissingError says what a peer needs that is not installed, and how to get it.
type MissingError struct{ advice string }

func (e *MissingError) Error() string { return e.advice }

// Prepare returns the command that starts a peer. A Go peer is built into scratch.
func (m *Manifest) Prepare(ctx context.Context, peer Peer, scratch string) (proc.Command, error) {
	if peer.Runtime == Go {
		binary, err := m.build(ctx, peer, scratch)
		return proc.Command{Path: binary, Args: peer.Args, Dir: m.Dir}, err
	}
	interpreter, err := m.findInterpreter(peer.Runtime)
	return proc.Command{
		Path: interpreter,
		Args: append([]string{filepath.FromSlash(peer.Script)}, peer.Args...),
		Env:  []string{"NODE_ENV=production"},
		Dir:  m.Dir,
	}, err
}

func (m *Manifest) build(ctx context.Context, peer Peer, scratch string) (string, error) {
	goTool, err := exec.LookPath("go")
	if err != nil {
		return "", &MissingError{"go is not on PATH: install Go to build this peer"}
	}
	binary := filepath.Join(scratch, filepath.Base(peer.Name))
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	build, err := proc.Start(proc.Command{Path: goTool, Args: []string{"build", "-buildvcs=false", "-o", binary, peer.Package}, Dir: m.Dir, StopSignal: syscall.SIGINT})
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, build.Stop)()
	if err := build.Wait(); err != nil {
		return "", fmt.Errorf("go build %s: %w", peer.Package, err)
	}
	return binary, nil
}

func (m *Manifest) findInterpreter(name string) (string, error) {
	modules := filepath.Join(m.Dir, "js", "node_modules")
	if name == Bun {
		if pinned, err := exec.LookPath(filepath.Join(modules, ".bin", Bun)); err == nil {
			return pinned, nil
		}
		return "", &MissingError{"Bun is not installed: run `make peers` in the checkout, which needs Node and npm"}
	}
	node, err := exec.LookPath(Node)
	if err != nil {
		return "", &MissingError{"node is not on PATH: install Node 26, then run `make peers` in the checkout"}
	}
	if !exists(modules) {
		return "", &MissingError{"the JavaScript peers are not installed: run `make peers` in the checkout"}
	}
	return node, nil
}
