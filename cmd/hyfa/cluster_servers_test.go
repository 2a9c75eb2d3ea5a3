//go:build unix

package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	rt "hyfa.dev/hyfa/internal/risktest"
)

const s3Key, s3Secret = "tester", "the-s3-secret"

// program is a process that a test has started, and that ends with the test.
type program struct {
	*exec.Cmd
	log   string
	ended chan struct{}
}

// launch starts a program that knows nothing of this machine's own settings for Temporal or AWS.
func launch(t *testing.T, dir string, env []string, name string, args ...string) *program {
	t.Helper()
	home := t.TempDir()
	p := &program{Cmd: exec.Command(name, args...), log: filepath.Join(home, "log"), ended: make(chan struct{})}
	output, err := os.Create(p.log)
	rt.Check(t, err)
	defer output.Close()
	p.Dir, p.Stdout, p.Stderr = dir, output, output
	p.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TEMPORAL_VERSION_CHECK_DISABLED=1",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ACCESS_KEY_ID=" + s3Key, "AWS_SECRET_ACCESS_KEY=" + s3Secret,
	}, env...)
	rt.Check(t, p.Start())
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	t.Cleanup(func() {
		p.signal(syscall.SIGKILL)
		if printed := p.printed(); t.Failed() {
			t.Logf("%s %q printed:\n%s", name, args, printed[max(0, len(printed)-3000):])
		}
	})
	return p
}

func (p *program) printed() string {
	text, _ := os.ReadFile(p.log)
	return string(text)
}

// signal sends a signal, and waits for the end.
func (p *program) signal(s syscall.Signal) {
	_ = p.Process.Signal(s)
	<-p.ended
}

func (p *program) prints(t *testing.T, phrase string) {
	t.Helper()
	eventually(t, phrase, func() bool { return strings.Contains(p.printed(), phrase) })
}

// exits wants the given status and phrases.
func (p *program) exits(t *testing.T, status int, phrases ...string) {
	t.Helper()
	select {
	case <-p.ended:
	case <-time.After(clusterPatience):
		t.Fatalf("%q did not end", p.Args)
	}
	rt.Fails(t, errors.New(p.printed()), phrases...)
	if got := p.ProcessState.ExitCode(); got != status {
		t.Fatalf("%q ended with status %d, want %d", p.Args, got, status)
	}
}

const clusterPatience = 3 * time.Minute

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(clusterPatience); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for: %s", what)
		}
	}
}

// freePorts holds each port until it has them all, so that they differ.
func freePorts(t *testing.T, n int) (ports []string) {
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		rt.Check(t, err)
		defer listener.Close()
		ports = append(ports, fmt.Sprint(listener.Addr().(*net.TCPAddr).Port))
	}
	return ports
}

// temporalServer is a development server whose database outlives it.
type temporalServer struct {
	*program
	owner     *testing.T
	dir, port string
}

func startTemporal(t *testing.T) *temporalServer {
	s := &temporalServer{owner: t, dir: t.TempDir(), port: freePorts(t, 1)[0]}
	s.start()
	return s
}

func (s *temporalServer) address() string { return "127.0.0.1:" + s.port }

func (s *temporalServer) start() {
	s.program = launch(s.owner, s.dir, nil, "temporal", "server", "start-dev", "--headless", "--ip", "127.0.0.1",
		"--port", s.port, "--db-filename", "temporal.db", "--sqlite-pragma", "synchronous=off", "--namespace", "research",
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false")
}

func (s *temporalServer) awaitReady(t *testing.T) { s.prints(t, "Server:") }

// startS3 starts SeaweedFS, and returns the endpoint at which it has the bucket "sweeps".
func startS3(t *testing.T) string {
	dir := t.TempDir()
	args := []string{
		"server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-master.peers=none",
		"-master.volumeSizeLimitMB=64", "-volume.minFreeSpace=0", "-s3", "-s3.port.iceberg=0",
		"-filer.localSocket=filer.sock", "-s3.localSocket=s3.sock",
	}
	ports := freePorts(t, 8)
	for i, service := range []string{"s3", "master", "volume", "filer"} {
		args = append(args, "-"+service+".port="+ports[2*i], "-"+service+".port.grpc="+ports[2*i+1])
	}
	t.Cleanup(func() {
		for _, port := range ports { // it has no flag for these sockets
			left, _ := filepath.Glob("/tmp/seaweedfs-*-" + port + ".sock")
			for _, socket := range left {
				_ = os.Remove(socket)
			}
		}
	})
	launch(t, dir, nil, "weed", args...)
	endpoint := "http://127.0.0.1:" + ports[0]
	service := s3.New(s3.Options{
		BaseEndpoint: &endpoint, UsePathStyle: true, Region: "us-east-1", Retryer: aws.NopRetryer{},
		Credentials: credentials.NewStaticCredentialsProvider(s3Key, s3Secret, ""),
	})
	eventually(t, "a bucket", func() bool {
		_, _ = service.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: new("sweeps")})
		_, err := service.PutObject(t.Context(),
			&s3.PutObjectInput{Bucket: new("sweeps"), Key: new("ready"), Body: strings.NewReader("yes")})
		return err == nil
	})
	return endpoint
}

// relay returns a server, yet to be started, that passes on the requests that admit lets through.
func relay(t *testing.T, to string, transport http.RoundTripper, admit func(http.ResponseWriter, *http.Request) bool,
) *httptest.Server {
	target, err := url.Parse(to)
	rt.Check(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport, proxy.ErrorLog = transport, log.New(io.Discard, "", 0)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if admit(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog = proxy.ErrorLog
	t.Cleanup(server.Close)
	return server
}

// guard stands before Temporal as a hosted service does, since the development server checks nothing itself.
// It wants TLS, a client's certificate and an API key. It returns its address, and the settings that satisfy it.
func guard(t *testing.T, address, apiKey string) (string, []string) {
	transport := &http.Transport{Protocols: new(http.Protocols)}
	transport.Protocols.SetUnencryptedHTTP2(true)
	server := relay(t, "http://"+address, transport, func(w http.ResponseWriter, r *http.Request) bool {
		if r.Header.Get("Authorization") == "Bearer "+apiKey {
			return true
		}
		w.Header().Set("Content-Type", "application/grpc")
		w.Header().Set("Grpc-Status", "16")
		w.Header().Set("Grpc-Message", "Request unauthorized.")
		return false
	})
	certificate, certPath, keyPath := selfSigned(t, "temporal.test")
	trusted := x509.NewCertPool()
	trusted.AddCert(certificate.Leaf)
	server.EnableHTTP2, server.TLS = true, &tls.Config{
		Certificates: []tls.Certificate{certificate}, ClientCAs: trusted, ClientAuth: tls.RequireAndVerifyClientCert,
	}
	server.StartTLS()
	return server.Listener.Addr().String(), []string{
		"TEMPORAL_API_KEY=" + apiKey, "TEMPORAL_TLS_SERVER_NAME=temporal.test",
		"TEMPORAL_TLS_SERVER_CA_CERT_PATH=" + certPath,
		"TEMPORAL_TLS_CLIENT_CERT_PATH=" + certPath, "TEMPORAL_TLS_CLIENT_KEY_PATH=" + keyPath,
	}
}

func without(env []string, prefix string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(setting string) bool { return strings.HasPrefix(setting, prefix) })
}

func selfSigned(t *testing.T, name string) (certificate tls.Certificate, certPath, keyPath string) {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	rt.Check(t, err)
	template := &x509.Certificate{DNSNames: []string{name}, NotAfter: time.Now().Add(time.Hour)}
	signed, signErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, keyErr := x509.MarshalPKCS8PrivateKey(private)
	certPath, keyPath = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	rt.Check(t, errors.Join(signErr, keyErr,
		os.WriteFile(certPath, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed}), 0o600),
		os.WriteFile(keyPath, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600)))
	certificate, err = tls.LoadX509KeyPair(certPath, keyPath)
	rt.Check(t, err)
	return certificate, certPath, keyPath
}
