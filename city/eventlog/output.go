package eventlog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"time"
)

// output is an open target with the encoder of its format.
type output struct {
	encoder
	stream io.Closer
	file   *os.File // nil for a socket, a pipe or a device
}

// openFile waits for the reader of a named pipe only until ctx ends.
func openFile(ctx context.Context, path string, flags int) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || info.Mode().Type() != fs.ModeNamedPipe {
		return os.OpenFile(path, flags, 0o666)
	}
	var file *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		file, err = os.OpenFile(path, flags, 0)
		opened <- err
	}()
	select {
	case err := <-opened:
		return file, err
	case <-ctx.Done():
		return nil, fmt.Errorf("nobody has come to read %s: %w", path, context.Cause(ctx))
	}
}

// openOutput starts a log, or with keep goes on at the end of the one that is there.
func openOutput(ctx context.Context, options Options, keep bool) (*output, error) {
	if network, address, ok := socketAddress(options.Target); ok {
		stream, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &output{encoder: newTextEncoder(stream, options.Names, true), stream: stream}, nil
	}
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if !keep {
		flags |= os.O_TRUNC
	}
	file, err := openFile(ctx, options.Target, flags)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	out := &output{stream: file}
	if info.Mode().IsRegular() {
		out.file = file
	} else { // once ctx is done, a pipe's reader that has stopped reading can no longer hold up the program
		context.AfterFunc(ctx, func() { _ = file.SetWriteDeadline(time.Now().Add(socketPatience)) })
	}
	switch formatOf(options.Target) {
	case textFormat:
		out.encoder = newTextEncoder(file, options.Names, info.Size() == 0)
	case zstdFormat:
		out.encoder, err = newZstdEncoder(file, options.Names, info.Size() == 0)
	case parquetFormat:
		out.encoder = newParquetEncoder(file, options.Names)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return out, nil
}

// sync puts a file's bytes on the disk and returns where they end.
func (o *output) sync() (Mark, error) {
	if o.file == nil {
		return Mark{}, nil
	}
	info, err := o.file.Stat()
	if err = errors.Join(err, o.file.Sync()); err != nil {
		return Mark{}, err
	}
	path := o.file.Name()
	if named, err := os.Stat(path); err != nil || !os.SameFile(info, named) {
		if path = rotatedTo(path, fileNumber(info)); path == "" {
			return Mark{}, nil // the log under its name starts anew
		}
	}
	mark, err := markAt(path, info.Size())
	mark.File = fileNumber(info)
	return mark, err
}
