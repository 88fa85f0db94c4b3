//go:build unix

package eventlog_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"abasim.example/city/eventlog"
)

func TestOnlyTheRotatedLogItselfIsCutBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	w, err := eventlog.Create(t.Context(), eventlog.Options{Target: path, Names: names})
	require.NoError(t, err)
	require.NoError(t, w.Write(records[:1]))
	mark, err := w.Sync()
	require.NoError(t, err)
	require.NoError(t, w.Write(records[1:]))
	require.NoError(t, w.Close())
	require.NoError(t, os.WriteFile(path+".0", []byte(contents(t, path)), 0o666))

	other := filepath.Join(filepath.Dir(path), "other")
	require.NoError(t, os.Rename(path, other))
	require.NoError(t, eventlog.CutBackRotated(path, mark))
	assert.Equal(t, lines, mustRead(t, other), "it may have the number of a deleted log")

	require.NoError(t, os.Rename(other, path+".1"))
	require.NoError(t, eventlog.CutBackRotated(path, eventlog.Mark{Size: mark.Size, Tail: mark.Tail + 1, File: mark.File}))
	assert.Equal(t, lines, mustRead(t, path+".1"), "it has other lines")
	require.NoError(t, eventlog.CutBackRotated(path, mark))
	assert.Equal(t, lines[:1], mustRead(t, path+".1"))
	assert.Equal(t, lines, mustRead(t, path+".0"), "a copy")
}
