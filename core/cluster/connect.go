package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
)

// DefaultQueue is the task queue on which runs and workers meet, unless they name another.
const DefaultQueue = "hyfa"

// Config says where a cluster is. TLS and the API key come from Temporal's own environment variables and profiles,
// so that no secret need be on a command line.
type Config struct {
	Address   string // of Temporal, as host:port
	Namespace string // empty is the profile's, or else "default"
	Queue     string
	Store     string // see OpenStore
}

// Cluster is a connection to Temporal and to a store. It must be closed.
type Cluster struct {
	*Store
	config   Config
	temporal client.Client
}

// Connect opens the store, and reaches Temporal. Temporal's client writes its warnings to the logger.
func Connect(ctx context.Context, config Config, logger *slog.Logger) (*Cluster, error) {
	options, err := config.options(envconfig.LoadClientConfigProfileOptions{})
	if err != nil {
		return nil, err
	}
	options.Logger, config.Namespace = log.NewStructuredLogger(logger), options.Namespace
	c := &Cluster{config: config}
	if c.Store, err = OpenStore(ctx, config.Store); err != nil {
		return nil, err
	}
	if c.temporal, err = client.DialContext(ctx, options); err != nil {
		return nil, errors.Join(c.explain(err), c.Store.Close())
	}
	if err := c.probe(ctx); err != nil {
		return nil, errors.Join(c.explain(err), c.Close())
	}
	return c, nil
}

// probe checks the namespace and the right to use it, which a dial does not.
// It tries again, because a server that is busy or just starting may deny a namespace that it has.
func (c *Cluster) probe(ctx context.Context) error {
	for attempt := 1; ; attempt++ {
		_, err := c.workers(ctx, time.Now())
		if !passing(err) || attempt == 3 || !sleep(ctx, 1500*time.Millisecond) {
			return err
		}
	}
}

// Close ends the connections. It stops no work.
func (c *Cluster) Close() error {
	c.temporal.Close()
	return c.Store.Close()
}

func (c Config) options(from envconfig.LoadClientConfigProfileOptions) (client.Options, error) {
	host, _, err := net.SplitHostPort(c.Address)
	if err != nil || strings.ContainsAny(c.Address, "/@") {
		return client.Options{}, errors.New("--temporal takes host:port, as in localhost:7233")
	}
	profile, err := envconfig.LoadClientConfigProfile(from)
	if err != nil {
		return client.Options{}, fmt.Errorf("in Temporal's settings: %w", err)
	}
	profile.Address, profile.Namespace = c.Address, cmp.Or(c.Namespace, profile.Namespace, client.DefaultNamespace)
	options, err := profile.ToClientOptions(envconfig.ToClientOptionsRequest{})
	if err != nil {
		return options, fmt.Errorf("in Temporal's settings: %w", err)
	}
	hasKey := profile.APIKey != "" || profile.GRPCMeta["authorization"] != ""
	if hasKey && options.ConnectionOptions.TLS == nil && !isLoopback(host) {
		return options, fmt.Errorf("the API key would go to %s in plain text; set TEMPORAL_TLS=true", host)
	}
	options.ConnectionOptions.GetSystemInfoTimeout = openTimeout
	options.ConnectionOptions.GrpcCompression = &client.GrpcCompressionNone{} // keys do not shrink
	return options, nil
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// explain says what to mend when Temporal cannot be used.
func (c *Cluster) explain(err error) error {
	var hint string
	switch text := strings.ToLower(err.Error()); {
	case is[*serviceerror.NamespaceNotFound](err):
		hint = " Name another with --namespace."
	case strings.Contains(text, "x509"):
		hint = "; check TEMPORAL_TLS_SERVER_CA_CERT_PATH and TEMPORAL_TLS_SERVER_NAME"
	case strings.Contains(text, "certificate"):
		hint = "; check TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH"
	case strings.Contains(text, "unauthenticated"), strings.Contains(text, "unauthorized"):
		hint = "; check TEMPORAL_API_KEY"
	case strings.Contains(text, "look like a tls"):
		hint = "; the server does not use TLS, which an API key or a TEMPORAL_TLS setting turns on"
	case strings.Contains(text, "server preface"):
		hint = "; if the server uses TLS, check the TEMPORAL_TLS settings"
	}
	return fmt.Errorf("cannot use Temporal at %s: %w%s", c.config.Address, err, hint)
}

// A poll lasts a minute at most, so a worker that has begun none for longer than this is gone.
const pollerLife = 75 * time.Second

// workers returns the identities of the live workers: those who poll for workflow tasks, as even a busy one does.
func (c *Cluster) workers(ctx context.Context, now time.Time) ([]string, error) {
	queue, err := c.temporal.DescribeTaskQueue(ctx, c.config.Queue, enums.TASK_QUEUE_TYPE_WORKFLOW)
	var identities []string
	for _, poller := range queue.GetPollers() {
		if now.Sub(poller.GetLastAccessTime().AsTime()) < pollerLife {
			identities = append(identities, poller.GetIdentity())
		}
	}
	return identities, err
}
