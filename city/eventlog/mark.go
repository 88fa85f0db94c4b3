package eventlog

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Mark is a point in a log file to which [Resume] can go back. It is plain data, for a snapshot to keep.
type Mark struct {
	Size int64
	Tail uint32 // the checksum of the bytes just before, which tells one log from another
	// File is the system's number for the file, by which it is found again once it has been renamed, or 0.
	File uint64 `json:",omitempty"`
}

func markAt(path string, size int64) (Mark, error) {
	const tailBytes = 4096
	file, err := os.Open(path)
	if err != nil {
		return Mark{}, err
	}
	defer file.Close()
	tail := make([]byte, min(size, tailBytes))
	_, err = file.ReadAt(tail, size-int64(len(tail)))
	return Mark{Size: size, Tail: crc32.ChecksumIEEE(tail)}, err
}

// fits reports whether a file has the bytes before the mark.
func (m Mark) fits(path string) (bool, error) {
	found, err := markAt(path, m.Size)
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return m.Size > 0 && found.Tail == m.Tail, err
}

// cutBack drops what was written after the mark. A log that was rotated starts anew.
func cutBack(path string, mark Mark) error {
	if wasRotated(path) {
		return nil
	}
	if fits, err := mark.fits(path); err != nil {
		return err
	} else if !fits {
		return errors.New("it is not the log that this run was writing; move it away to start a new one")
	}
	return os.Truncate(path, mark.Size)
}

// CutBackRotated does for a log that was rotated after the mark what [Resume] does for one in its place. The lines
// that it drops from the old file are those with which the new one will begin.
func CutBackRotated(path string, mark Mark) error {
	old := rotatedTo(path, mark.File)
	if old == "" || !wasRotated(path) {
		return nil
	}
	if fits, err := mark.fits(old); err != nil || !fits {
		return err
	}
	return os.Truncate(old, mark.Size)
}

// rotatedTo finds a file by its number, among those whose names go on from a log's, or returns "".
// The number alone would not do: the system uses that of a deleted file again.
func rotatedTo(path string, number uint64) string {
	folder, name := filepath.Dir(path), filepath.Base(path)
	entries, _ := os.ReadDir(folder) // a folder that cannot be listed hides the old file
	for _, entry := range entries {
		if number == 0 || entry.Name() == name || !strings.HasPrefix(entry.Name(), name) {
			continue
		}
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && fileNumber(info) == number {
			return filepath.Join(folder, entry.Name())
		}
	}
	return ""
}

// wasRotated reports whether a log is gone or has no lines.
func wasRotated(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && (info.Size() == 0 || hasOnlyHeader(path))
}

func hasOnlyHeader(path string) bool {
	empty := true
	err := readFile(path, func(Line) bool {
		empty = false
		return false
	})
	return empty && err == nil
}
