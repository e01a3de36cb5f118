package serve

import (
	"errors"
	"os"
	"runtime"
	"runtime/pprof"
)

// startProfiles creates the files at once, so that a bad path fails before the
// load and not after it.
func startProfiles(s Settings) (finish func() error, err error) {
	var finishers []func() error
	finish = func() (err error) {
		for _, f := range finishers {
			err = errors.Join(err, f())
		}
		return err
	}
	if s.MutexProfile != "" {
		file, err := os.Create(s.MutexProfile)
		if err != nil {
			return nil, err
		}
		runtime.SetMutexProfileFraction(1)
		finishers = append(finishers, func() error { return errors.Join(pprof.Lookup("mutex").WriteTo(file, 0), file.Close()) })
	}
	if s.CPUProfile != "" {
		file, err := os.Create(s.CPUProfile)
		if err != nil {
			return nil, errors.Join(err, finish())
		}
		finishers = append(finishers, func() error { pprof.StopCPUProfile(); return file.Close() })
		if err := pprof.StartCPUProfile(file); err != nil {
			return nil, errors.Join(err, finish())
		}
	}
	return finish, nil
}
