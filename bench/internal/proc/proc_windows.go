package proc

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func attributes(Command) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// tieToParent puts the child in a job that ends with its last handle, ours.
func tieToParent(pid int, _ syscall.Signal) (release func(), err error) {
	child, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return nil, err
	}
	defer windows.Close(child)
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation, uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err == nil {
		err = windows.AssignProcessToJobObject(job, child)
	}
	if err != nil {
		windows.Close(job)
		return nil, err
	}
	return func() { windows.Close(job) }, nil
}

// CPUTime returns the CPU that a process has used, in steps of a clock tick.
func CPUTime(pid int) (time.Duration, error) {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return 0, fmt.Errorf("cannot see process %d: %w", pid, err)
	}
	defer windows.Close(process)
	var created, ended, kernel, user windows.Filetime
	if err := windows.GetProcessTimes(process, &created, &ended, &kernel, &user); err != nil {
		return 0, err
	}
	span := func(t windows.Filetime) time.Duration {
		return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100
	}
	return span(kernel) + span(user), nil
}

// OwnCPUTime returns the CPU that this process has used.
func OwnCPUTime() time.Duration {
	used, _ := CPUTime(os.Getpid())
	return used
}

// ResidentBytes is not measured on Windows.
func ResidentBytes(int) (int64, error) { return 0, errors.ErrUnsupported }
