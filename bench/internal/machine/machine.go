// Package machine describes the computer and the build that a run took place on.
package machine

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/lamina-http/lamina/bench/internal/result"
)

// Describe returns what this system tells of itself. It names no host or user.
func Describe() result.Machine {
	m := result.Machine{OS: runtime.GOOS, Arch: runtime.GOARCH, Cores: runtime.NumCPU()}
	switch runtime.GOOS {
	case "linux":
		release, _ := os.ReadFile("/proc/sys/kernel/osrelease")
		m.Kernel = strings.TrimSpace(string(release))
		m.CPU = field("/proc/cpuinfo", "model name")
		var kibibytes float64
		if _, err := fmt.Sscan(field("/proc/meminfo", "MemTotal"), &kibibytes); err == nil {
			m.MemoryMB = float64(int64(kibibytes * 1024 / 1e6))
		}
	case "darwin":
		m.Kernel, m.CPU = sysctl("kern.osrelease"), sysctl("machdep.cpu.brand_string")
		size, _ := strconv.ParseInt(sysctl("hw.memsize"), 10, 64)
		m.MemoryMB = float64(size / 1e6)
	case "windows":
		m.CPU = os.Getenv("PROCESSOR_IDENTIFIER")
	}
	return m
}

// Versions returns the versions of Go, of Lamina and of the libraries that its
// servers are measured on.
func Versions() map[string]string {
	versions := map[string]string{"go": runtime.Version()}
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return versions
	}
	versions["lamina"] = build.Main.Version
	for _, module := range build.Deps {
		switch module.Path {
		case "github.com/valyala/fasthttp", "github.com/goccy/go-json", "github.com/julienschmidt/httprouter", "github.com/jackc/pgx/v5":
			versions[module.Path] = module.Version
		}
	}
	return versions
}

func field(path, name string) string {
	data, _ := os.ReadFile(path)
	for line := range strings.Lines(string(data)) {
		if key, value, _ := strings.Cut(line, ":"); strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

func sysctl(name string) string {
	out, _ := exec.Command("sysctl", "-n", name).Output()
	return strings.TrimSpace(string(out))
}
