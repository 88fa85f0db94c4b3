package api

import (
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
)

// In a state folder, SocketFile is where its daemon listens, unless there is an AddressFile that names another place.
const (
	SocketFile  = "ctl.sock"
	AddressFile = "address"
)

// Address is where a daemon listens.
type Address struct {
	// Network is "unix" or "tcp".
	Network, Where string
}

func (a Address) String() string {
	if a.Network == "unix" {
		return "unix:" + a.Where
	}
	return a.Where
}

// ParseAddress reads unix:PATH or HOST:PORT.
func ParseAddress(text string) (Address, error) {
	if path, ok := strings.CutPrefix(text, "unix:"); ok && path != "" {
		return Address{"unix", path}, nil
	}
	where := strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(text, "tcp:"), "http://"), "/")
	if _, port, err := net.SplitHostPort(where); err != nil || port == "" || strings.Trim(port, "0123456789") != "" {
		return Address{}, fmt.Errorf("`%s` is not an address such as unix:PATH or 127.0.0.1:7410", text)
	}
	return Address{"tcp", where}, nil
}

// find returns an address as it is written, or that of a state folder's daemon.
func find(place string) (Address, error) {
	if info, err := os.Stat(place); err != nil || !info.IsDir() {
		address, err := ParseAddress(place)
		if err != nil {
			err = fmt.Errorf("there is no state folder %s; start a daemon with `abasim serve`, or say where it is with --state or --address", place)
		}
		return address, err
	}
	if text, err := os.ReadFile(filepath.Join(place, AddressFile)); err == nil {
		return ParseAddress(strings.TrimSpace(string(text)))
	}
	return Address{"unix", filepath.Join(place, SocketFile)}, nil
}
