package system

import (
	"strings"
	"syscall"

	"caravan/runtime/machine"
	"caravan/runtime/value"
)

func checkPath(path string) error {
	if strings.IndexByte(path, 0) >= 0 {
		return syscall.ENOENT
	}
	return nil
}

// onPath makes a system call on a path, and raises Sys_error with the path if it fails.
func onPath(d *machine.Domain, name value.Value, call func(path string) error) value.Value {
	path := name.Text()
	err := checkPath(path)
	if err == nil {
		err = retry(d, func() error { return call(path) })
	}
	if err != nil {
		return failOn(d, path, err)
	}
	return value.Unit
}

// openFlags is indexed by Stdlib.open_flag.
var openFlags = [...]int{
	syscall.O_RDONLY, syscall.O_WRONLY, syscall.O_APPEND | syscall.O_WRONLY, syscall.O_CREAT, syscall.O_TRUNC,
	syscall.O_EXCL, 0, 0, syscall.O_NONBLOCK,
}

func openFile(d *machine.Domain, name, flags, permissions value.Value) value.Value {
	mode, descriptor := syscall.O_CLOEXEC, 0
	for ; flags != value.EmptyList; flags = flags.Field(1) {
		mode |= openFlags[flags.Field(0).Int()]
	}
	onPath(d, name, func(path string) (err error) {
		descriptor, err = callOnPath(syscall.SYS_OPENAT, path, mode, permissions.Int())
		return err
	})
	return value.Int(descriptor)
}

func closeFile(_ *machine.Domain, descriptor value.Value) value.Value {
	_ = syscall.Close(descriptor.Int()) // the library closes only empty files this way, and expects no exception
	return value.Unit
}

func fileType(d *machine.Domain, name value.Value) uint32 {
	var status syscall.Stat_t
	onPath(d, name, func(path string) error { return syscall.Stat(path, &status) })
	return status.Mode & syscall.S_IFMT
}

func fileExists(d *machine.Domain, name value.Value) value.Value {
	path := name.Text()
	return value.Bool(checkPath(path) == nil && retry(d, func() error {
		_, err := callOnPath(syscall.SYS_FACCESSAT, path, syscall.F_OK, 0)
		return err
	}) == nil)
}

func isDirectory(d *machine.Domain, name value.Value) value.Value {
	return value.Bool(fileType(d, name) == syscall.S_IFDIR)
}

func isRegularFile(d *machine.Domain, name value.Value) value.Value {
	return value.Bool(fileType(d, name) == syscall.S_IFREG)
}

func remove(d *machine.Domain, name value.Value) value.Value { return onPath(d, name, syscall.Unlink) }

func rename(d *machine.Domain, oldName, newName value.Value) value.Value {
	from, to := oldName.Text(), newName.Text()
	for _, path := range [...]string{from, to} {
		if err := checkPath(path); err != nil {
			return failOn(d, path, err)
		}
	}
	if err := retry(d, func() error { return syscall.Rename(from, to) }); err != nil {
		return Fail(d, err)
	}
	return value.Unit
}

func changeDirectory(d *machine.Domain, name value.Value) value.Value {
	return onPath(d, name, syscall.Chdir)
}

func makeDirectory(d *machine.Domain, name, permissions value.Value) value.Value {
	return onPath(d, name, func(path string) error { return syscall.Mkdir(path, uint32(permissions.Int())) })
}

func removeDirectory(d *machine.Domain, name value.Value) value.Value {
	return onPath(d, name, syscall.Rmdir)
}

func currentDirectory(d *machine.Domain, _ value.Value) value.Value {
	path, err := syscall.Getwd()
	if err != nil {
		return Fail(d, err)
	}
	return d.NewString(path)
}

func readDirectory(d *machine.Domain, name value.Value) value.Value {
	var entries []string
	onPath(d, name, func(path string) (err error) {
		entries, err = listDirectory(path)
		return err
	})
	return newStrings(d, entries)
}

func listDirectory(path string) (entries []string, err error) {
	descriptor, err := syscall.Open(path, syscall.O_RDONLY|syscall.O_DIRECTORY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = syscall.Close(descriptor) }() // nothing was written
	var buffer [8 << 10]byte
	for {
		n, err := syscall.ReadDirent(descriptor, buffer[:])
		if n <= 0 {
			return entries, err
		}
		_, _, entries = syscall.ParseDirent(buffer[:n], -1, entries)
	}
}

func newStrings(d *machine.Domain, texts []string) value.Value {
	array := d.Alloc(len(texts), 0)
	for i, text := range texts {
		array.Init(i, d.NewString(text))
	}
	return array
}
