// Package cluster spreads a study's jobs over worker processes, through NATS JetStream.
//
// A [Coordinator] stores its plan, which has the model's files, and then calls for workers several times a second.
// Each [Worker] that hears the call loads the plan, and answers with how many jobs it can take or why it refuses.
// Jobs and their replies go through work queues. A worker acknowledges a job once its reply is stored, and says
// meanwhile that it is still at work, so the server gives a dead worker's job to another. The coordinator takes the
// first reply to each job and drops the rest, and sends a job again if the server has lost it.
package cluster

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// The names on the server. The subjects under a queue go on with a study's id and a job's number.
const (
	callSubject   = "abasim.call"
	jobSubjects   = "abasim.queue.job."
	replySubjects = "abasim.queue.reply."
	queueStream   = "abasim"
	objectBucket  = "abasim"
	objectHeader  = "Abasim-Object"
)

const (
	// leftoverAge is when the server drops what a killed coordinator left behind.
	leftoverAge = 7 * 24 * time.Hour
	// requestTimeout is how long a request to the server may take, before it is made again.
	requestTimeout = 2 * time.Second
	retryPause     = 100 * time.Millisecond
)

// Access says how to reach a server.
type Access struct {
	// URL may hold a user and password.
	URL   string
	Token string
	// CredentialsFile is a NATS .creds file.
	CredentialsFile string
	// AuthoritiesFile, if set, demands TLS, and has in PEM the certificates to trust in place of the system's.
	AuthoritiesFile string
}

// String returns the URL without its secrets.
func (a Access) String() string {
	return regexp.MustCompile(`^(\w+://)?.*@`).ReplaceAllString(a.URL, "$1")
}

// Link is a connection to a server, which comes back by itself when it breaks.
type Link struct {
	access Access
	conn   *nats.Conn
	js     jetstream.JetStream
	// closed is closed when the server has turned the link away for good.
	closed chan struct{}
}

// Dial connects to a server.
func Dial(a Access) (*Link, error) {
	if a.URL == "" {
		return nil, errors.New("the cluster's URL is empty")
	}
	if scheme, _, ok := strings.Cut(a.URL, "://"); ok && !slices.Contains([]string{"nats", "tls", "ws", "wss"}, strings.ToLower(scheme)) {
		return nil, fmt.Errorf("%v is not the URL of a NATS server: write nats://HOST:PORT", a)
	}
	l := &Link{access: a, closed: make(chan struct{})}
	options := []nats.Option{
		nats.Name("abasim"), nats.Token(a.Token), nats.MaxReconnects(-1), nats.ReconnectWait(2 * retryPause),
		nats.ClosedHandler(func(*nats.Conn) { close(l.closed) }),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}), // requests report their own errors
	}
	if a.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(a.CredentialsFile))
	}
	if a.AuthoritiesFile != "" {
		options = append(options, nats.RootCAs(a.AuthoritiesFile))
	}
	var err error
	if l.conn, err = nats.Connect(a.URL, options...); err != nil {
		if _, ok := errors.AsType[*url.Error](err); ok {
			err = errors.New("that is no URL: write nats://HOST:PORT") // its text would repeat any password
		}
		return nil, fmt.Errorf("cannot join the cluster at %v: %w", a, err)
	}
	l.js, err = jetstream.New(l.conn, jetstream.WithDefaultTimeout(requestTimeout))
	return l, err
}

// IsDenied reports whether an error is a server's refusal of the credentials.
func IsDenied(err error) bool { return errors.Is(err, nats.ErrAuthorization) }

// Close ends the connection.
func (l *Link) Close() { l.conn.Close() }

func (l *Link) whyClosed() error {
	return fmt.Errorf("the server at %v closed the connection: %w", l.access, l.conn.LastError())
}

// declare makes the queue and the bucket that all studies share, if they are not there.
func (l *Link) declare(ctx context.Context) error {
	_, err := l.js.CreateOrUpdateStream(ctx, jetstream.StreamConfig{
		Name: queueStream, Subjects: []string{jobSubjects + ">", replySubjects + ">"}, Retention: jetstream.WorkQueuePolicy, MaxAge: leftoverAge,
	})
	if err == nil {
		_, err = l.js.CreateOrUpdateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: objectBucket, TTL: leftoverAge})
	}
	return err
}

// put stores data of any size under a name.
func (l *Link) put(ctx context.Context, name string, data []byte) error {
	bucket, err := l.js.ObjectStore(ctx, objectBucket)
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, transferTimeout(len(data)))
		defer cancel()
		_, err = bucket.PutBytes(ctx, name, data)
	}
	return err
}

func (l *Link) get(ctx context.Context, name string) ([]byte, error) {
	bucket, err := l.js.ObjectStore(ctx, objectBucket)
	if err != nil {
		return nil, err
	}
	info, err := bucket.GetInfo(ctx, name)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout(int(info.Size)))
	defer cancel()
	return bucket.GetBytes(ctx, name)
}

// transferTimeout allows for a line of 250 kB a second.
func transferTimeout(size int) time.Duration {
	return 2*requestTimeout + time.Duration(size)*4*time.Microsecond
}

// remove deletes an object. If that fails, it goes with age.
func (l *Link) remove(ctx context.Context, name string) {
	if bucket, err := l.js.ObjectStore(ctx, objectBucket); err == nil {
		_ = bucket.Delete(ctx, name)
	}
}

// send queues a value. One that is too large for a message goes as an object, which the message names.
func send[T any](ctx context.Context, l *Link, subject string, value T) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(value); err != nil {
		return err
	}
	message := nats.NewMsg(subject)
	if message.Data = data.Bytes(); int64(data.Len()) > l.conn.MaxPayload()/2 {
		name := rand.Text()
		if err := l.put(ctx, name, message.Data); err != nil {
			return err
		}
		message.Header.Set(objectHeader, name)
		message.Data = nil
	}
	_, err := l.js.PublishMsg(ctx, message)
	return err
}

// open reads what send sent.
func open[T any](ctx context.Context, l *Link, message jetstream.Msg) (value T, err error) {
	data := message.Data()
	if name := message.Headers().Get(objectHeader); name != "" {
		if data, err = l.get(ctx, name); err != nil {
			return value, err
		}
		defer l.remove(ctx, name)
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&value)
	return value, err
}

// persist tries until it succeeds, or ctx ends.
func persist(ctx context.Context, try func() error) error {
	for try() != nil {
		if err := pause(ctx, retryPause); err != nil {
			return err
		}
	}
	return nil
}

func pause(ctx context.Context, span time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(span):
		return nil
	}
}
