package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/mod/modfile"
	"golang.org/x/mod/zip"
)

// TestTheTreeInstallsAsAModule checks what `go install abasim.example/cmd/abasim@VERSION` asks of it.
func TestTheTreeInstallsAsAModule(t *testing.T) {
	const root = "../.."
	text, err := os.ReadFile(filepath.Join(root, "go.mod"))
	require.NoError(t, err)
	mod, err := modfile.Parse("go.mod", text, nil)
	require.NoError(t, err)
	assert.Equal(t, module, mod.Module.Mod.Path+"/")
	assert.Empty(t, mod.Replace)
	assert.Empty(t, mod.Exclude)

	zipped, err := zip.CheckDir(root)
	require.NoError(t, err)
	const eachFile = `{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.ImportPath}}/{{.}}|{{end}}{{range .EmbedFiles}}{{$.ImportPath}}/{{.}}|{{end}}{{end}}`
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-buildvcs=false", "-pgo=off", "-deps", "-f", eachFile).Output()
	require.NoError(t, err)
	var needed []string
	for _, file := range strings.FieldsFunc(string(listed), func(r rune) bool { return r == '|' || r == '\n' }) {
		needed = append(needed, filepath.Join(root, strings.TrimPrefix(file, module)))
	}
	assert.Contains(t, needed, filepath.Join(root, "abasim/lab/web/index.html"))
	assert.Subset(t, zipped.Valid, needed)
}
