package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"abasim.example/abasim/model"
	"abasim.example/abasim/snapshot"
)

// CheckOutput refuses, before any work is done, an output file that cannot be made or that would overwrite a
// model or one of this model's tables.
func CheckOutput(flag, path string, m *model.Model) error {
	if path == "-" {
		return Usagef("%s cannot write to standard output; name a file", flag)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return Usagef("%s %s: there is no folder %s", flag, path, filepath.Dir(path))
	}
	info, err := os.Stat(path)
	if err != nil {
		return checkCreation(flag, path)
	}
	if info.IsDir() {
		return Usagef("%s %s: that is a folder; name a file", flag, path)
	}
	if isYAML(path) {
		return Usagef("%s %s would overwrite a model; name another file", flag, path)
	}
	for _, input := range m.Bundle.Files {
		if info.Mode().IsRegular() && info.Size() == int64(len(input)) {
			if content, _ := os.ReadFile(path); bytes.Equal(content, input) {
				return Usagef("%s %s would overwrite a file that the model reads; name another file", flag, path)
			}
		}
	}
	return nil
}

// CheckFilesDiffer refuses a file that one of some flags names, if another flag that takes a `file` names it too.
// A run may be saved over the snapshot that it resumed.
func CheckFilesDiffer(flags *pflag.FlagSet, names ...string) (err error) {
	flags.Visit(func(other *pflag.Flag) {
		kind, _ := pflag.UnquoteUsage(other)
		for _, name := range names {
			pair := name + " " + other.Name
			if kind == "file" && name != other.Name && pair != "save resume" && pair != "resume save" &&
				sameFile(flags.Lookup(name).Value.String(), other.Value.String()) {
				err = Usagef("--%s and --%s both name %s; give each a file of its own", min(name, other.Name), max(name, other.Name), filepath.Clean(other.Value.String()))
			}
		}
	})
	return err
}

// sameFile reports whether two paths lead to one plain file, which may be yet to be made.
func sameFile(a, b string) bool {
	one, err := os.Stat(a)
	other, _ := os.Stat(b)
	if err != nil {
		a, b = filepath.Clean(a), filepath.Clean(b)
		one, _ = os.Stat(filepath.Dir(a))
		other, _ = os.Stat(filepath.Dir(b))
		return a != "." && filepath.Base(a) == filepath.Base(b) && os.SameFile(one, other)
	}
	return one.Mode().IsRegular() && os.SameFile(one, other)
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

// checkCreation tries whether a new file can be made.
func checkCreation(flag, path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) { // a link to a file that is yet to be made
		return nil
	} else if err != nil {
		return Usagef("%s %s cannot be written: %w", flag, path, errors.Unwrap(err))
	}
	return errors.Join(file.Close(), os.Remove(path))
}

// writeFile leaves an earlier file alone until the new one is complete, also on a full disk.
func writeFile(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(write(device), device.Close())
	}
	if err := snapshot.ReplaceFile(path, write); err != nil {
		return fmt.Errorf("%s was not written: %w", path, err)
	}
	return nil
}

// quietOnClosedPipe drops the error of a reader that has seen enough, so that it cannot hide a real one.
func quietOnClosedPipe(err error) error {
	if errors.Is(err, syscall.EPIPE) {
		return nil
	}
	return err
}
