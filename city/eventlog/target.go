package eventlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// socketPatience is how long a reader has to accept, and to take the last lines.
const socketPatience = 3 * time.Second

type format uint8

const (
	textFormat format = iota
	zstdFormat
	parquetFormat
)

func formatOf(target string) format {
	if IsSocket(target) {
		return textFormat
	}
	switch strings.ToLower(filepath.Ext(target)) {
	case ".zst", ".zstd":
		return zstdFormat
	case ".parquet":
		return parquetFormat
	}
	return textFormat
}

// IsSocket reports whether a target is not a file.
func IsSocket(target string) bool {
	_, _, ok := socketAddress(target)
	return ok
}

func socketAddress(target string) (network, address string, ok bool) {
	network, address, ok = strings.Cut(target, ":")
	return network, strings.TrimPrefix(address, "//"), ok && (network == "unix" || network == "tcp")
}

// socket is a connection to a reader that was listening.
type socket struct {
	halfCloser
	stopWatching func() bool
}

type halfCloser interface {
	net.Conn
	CloseWrite() error
}

// dial connects. Once ctx is done, a reader that has stopped reading can no longer hold up the program.
func dial(ctx context.Context, network, address string) (*socket, error) {
	conn, err := (&net.Dialer{Timeout: socketPatience}).DialContext(ctx, network, address)
	if err != nil {
		return nil, fmt.Errorf("%w; start the reader first", err)
	}
	stop := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(socketPatience)) })
	return &socket{conn.(halfCloser), stop}, nil
}

// Close waits for the reader to hang up, because only then does it show whether lines were left unread.
func (s *socket) Close() error {
	defer s.stopWatching()
	err := errors.Join(s.CloseWrite(), s.SetReadDeadline(time.Now().Add(socketPatience)))
	if err == nil {
		if _, err = io.Copy(io.Discard, s.halfCloser); errors.Is(err, os.ErrDeadlineExceeded) {
			err = nil // it is still connected, and the system delivers the rest
		}
	}
	return errors.Join(err, s.halfCloser.Close())
}
