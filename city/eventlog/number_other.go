//go:build !unix

package eventlog

import "io/fs"

// fileNumber has none to give. On Windows, a log cannot be renamed while it is open.
func fileNumber(fs.FileInfo) uint64 { return 0 }
