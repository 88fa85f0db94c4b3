package api

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
)

// ErrNoDaemon is wrapped by the error of a call that found nobody listening.
var ErrNoDaemon = errors.New("no daemon answers")

// Client talks to one daemon. Any number of goroutines may use it. A refusal is an [*Error].
type Client struct {
	Address Address

	token string
	http  http.Client
}

// Dial makes a client for a state folder, unix:PATH or HOST:PORT. It connects when it is first used.
func Dial(place, token string) (*Client, error) {
	address, err := find(place)
	if err != nil {
		return nil, err
	}
	connect := func(ctx context.Context, _, _ string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, address.Network, address.Where)
		if failure, ok := errors.AsType[*net.OpError](err); ok {
			err = fmt.Errorf("%w at %v (%w)", ErrNoDaemon, address, failure.Err)
		}
		return conn, err
	}
	return &Client{address, token, http.Client{Transport: &http.Transport{DialContext: connect}}}, nil
}

// Close frees the client's idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

func (c *Client) open(ctx context.Context, method, path string, query url.Values, body []byte) (io.ReadCloser, error) {
	target := url.URL{Scheme: "http", Host: "localhost", Path: path, RawQuery: query.Encode()}
	request, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	response, err := c.http.Do(request)
	if err = errors.Unwrap(err); errors.Is(err, ErrNoDaemon) {
		return nil, err
	} else if response == nil {
		return nil, fmt.Errorf("the daemon gave no answer: %w", err)
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	refusal := &Error{Code: response.StatusCode}
	if json.NewDecoder(response.Body).Decode(refusal) != nil || refusal.Message == "" {
		refusal.Message = fmt.Sprintf("%v answers %s; is it an abasim daemon?", c.Address, response.Status)
	}
	return nil, refusal
}

func decode[Answer any](body io.ReadCloser, err error) (answer Answer, _ error) {
	if err != nil {
		return answer, err
	}
	defer body.Close()
	data, err := io.ReadAll(body)
	if err == nil {
		err = json.Unmarshal(data, &answer)
	}
	return answer, err
}

func get[Answer any](ctx context.Context, c *Client, name string, query url.Values) (Answer, error) {
	return decode[Answer](c.open(ctx, http.MethodGet, "/v1/"+name, query, nil))
}

func post[Answer, Request any](ctx context.Context, c *Client, name string, request Request) (Answer, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return *new(Answer), err
	}
	return decode[Answer](c.open(ctx, http.MethodPost, "/v1/"+name, nil, body))
}

// Status says where the run stands.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return get[Status](ctx, c, "status", nil)
}

// Stats says how many are doing what.
func (c *Client) Stats(ctx context.Context) (Stats, error) { return get[Stats](ctx, c, "stats", nil) }

// List gives a page of who is in an activity, a resource's line or a store, or is of an entity type.
func (c *Client) List(ctx context.Context, name string, after uint64, limit int) (Page, error) {
	return get[Page](ctx, c, "list", url.Values{"name": {name}, "after": {strconv.FormatUint(after, 10)}, "limit": {strconv.Itoa(limit)}})
}

// Show describes an entity, such as "customer 7", or an agent.
func (c *Client) Show(ctx context.Context, name string) (Record, error) {
	return get[Record](ctx, c, "show", url.Values{"name": {name}})
}

// Pause stops the run at a time such as "8h", or with "" at once.
func (c *Client) Pause(ctx context.Context, at string) (Status, error) {
	return post[Status](ctx, c, "pause", Pause{at})
}

// Resume ends a pause, or calls off one that lies ahead.
func (c *Client) Resume(ctx context.Context) (Status, error) {
	return post[Status](ctx, c, "resume", struct{}{})
}

// SetSpeed goes on at another speed from where the run is.
func (c *Client) SetSpeed(ctx context.Context, speed Speed) (Status, error) {
	return post[Status](ctx, c, "speed", Pace{speed})
}

// Snapshot returns once the state is on the disk.
func (c *Client) Snapshot(ctx context.Context) (Status, error) {
	return post[Status](ctx, c, "snapshot", struct{}{})
}

// Reopen does what SIGHUP does.
func (c *Client) Reopen(ctx context.Context) (Status, error) {
	return post[Status](ctx, c, "reopen", struct{}{})
}

// Send returns once the input is on the disk and delivered. After any error but an [*Error], it may be either.
func (c *Client) Send(ctx context.Context, in Input) (Receipt, error) {
	return post[Receipt](ctx, c, "send", in)
}

// Forecast runs ahead on forks of the run.
func (c *Client) Forecast(ctx context.Context, request ForecastRequest) (Forecast, error) {
	return post[Forecast](ctx, c, "forecast", request)
}

// Results gives the metrics so far as `abasim run` does, in the format "json", "table" or "csv".
func (c *Client) Results(ctx context.Context, format string) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/v1/results", url.Values{"format": {format}}, nil)
}

// State gives a snapshot of the run as it stands, with its model.
func (c *Client) State(ctx context.Context) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/v1/state", nil, nil)
}

// Events gives lines of JSON from now until the daemon stops: each an event that meets every `name=value` of where,
// or a [Gap].
func (c *Client) Events(ctx context.Context, where []string) (io.ReadCloser, error) {
	return c.open(ctx, http.MethodGet, "/v1/follow", url.Values{"where": where}, nil)
}

// Follow calls see with each line of Events, until it returns an error. It must not keep the line.
func (c *Client) Follow(ctx context.Context, where []string, see func(line []byte) error) error {
	body, err := c.Events(ctx, where)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := bufio.NewReader(body); err == nil; {
		var line []byte
		if line, err = lines.ReadBytes('\n'); err == nil {
			err = see(line[:len(line)-1])
		} else if errors.Is(err, io.EOF) {
			return nil
		}
	}
	return err
}
