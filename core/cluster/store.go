package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"gocloud.dev/blob"
	"gocloud.dev/blob/fileblob"
	"gocloud.dev/blob/s3blob"
	"gocloud.dev/gcerrors"
)

const (
	openTimeout     = 90 * time.Second
	transferTimeout = 30 * time.Minute // a transfer that hangs would otherwise hold its unit for ever
	answerTimeout   = 5 * time.Second
	idKey           = "store.id"
)

// validKey keeps a job, which names keys, from naming any other file.
var validKey = regexp.MustCompile(`^[0-9a-f]{64}[0-9a-z.-]{0,32}$`)

// Store is a sweep.Store in a shared folder or an S3 bucket.
type Store struct {
	bucket *blob.Bucket
	name   string
	id     string // the same for all who share the store, by whatever path they reach it
}

// OpenStore opens a folder, given as a path or a file:// URL, or an s3:// URL, and checks that it can be written.
func OpenStore(ctx context.Context, location string) (*Store, error) {
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	bucket, err := openBucket(ctx, location)
	if err != nil {
		return nil, fmt.Errorf("--store: %w", err)
	}
	s := &Store{bucket: bucket, name: location}
	if err := s.identify(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func openBucket(ctx context.Context, location string) (*blob.Bucket, error) {
	// Temporary files stay in the folder, since a rename cannot cross into a network mount.
	folder := fileblob.Options{CreateDir: true, NoTempDir: true, Metadata: fileblob.MetadataDontWrite}
	if !strings.Contains(location, "://") {
		return fileblob.OpenBucket(location, &folder)
	}
	u, err := url.Parse(location)
	switch {
	case err != nil:
		return nil, errors.New("it is not a valid URL") // the parser's message might quote a password
	case strings.Contains(u.Query().Get("endpoint"), "@") || u.User != nil:
		return nil, errors.New("others can read a command line, so give credentials in AWS_ACCESS_KEY_ID and " +
			"AWS_SECRET_ACCESS_KEY, and not in the URL")
	case u.Scheme == s3blob.Scheme:
		return openS3(ctx, u)
	case u.Scheme != fileblob.Scheme:
		return nil, fmt.Errorf("a store is a folder or an s3:// URL, not %s://", u.Scheme)
	case u.Host != "" && u.Host != "." && u.Host != "localhost": // which fileblob would drop
		return nil, fmt.Errorf("%s names a host; write file:///path, or just the path", location)
	}
	return (&fileblob.URLOpener{Options: folder}).OpenBucketURL(ctx, u)
}

func openS3(ctx context.Context, u *url.URL) (*blob.Bucket, error) {
	query := u.Query()
	if query.Has("endpoint") { // a server of one's own seldom has a host name for each bucket, or a region
		query.Set("use_path_style", cmp.Or(query.Get("use_path_style"), "true"))
		query.Set("region", cmp.Or(query.Get("region"), os.Getenv("AWS_REGION"), "us-east-1"))
	}
	// Values have their own checksums, and AWS's client would print a line for each that lacks one of S3's.
	query.Set("response_checksum_validation", "when_required")
	u.RawQuery = query.Encode()
	bucket, err := new(s3blob.URLOpener).OpenBucketURL(ctx, u)
	if err != nil {
		return nil, err
	}
	var service *s3.Client
	if bucket.As(&service) {
		if err := checkS3(ctx, service.Options()); err != nil {
			return nil, errors.Join(err, bucket.Close())
		}
	}
	if prefix := strings.Trim(u.Path, "/"); prefix != "" {
		bucket = blob.PrefixedBucket(bucket, prefix+"/")
	}
	return bucket, nil
}

// checkS3 names what is missing, which a first request would bury under its retries.
func checkS3(ctx context.Context, options s3.Options) error {
	if options.Region == "" {
		return errors.New("S3 needs a region; add one to the URL, as in ?region=eu-west-1, or set AWS_REGION")
	}
	if options.Credentials == nil { // anonymous=true
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	if _, err := options.Credentials.Retrieve(ctx); err != nil {
		return fmt.Errorf("found no credentials for S3; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, "+
			"or AWS_PROFILE (%w)", err)
	}
	return nil
}

// identify reads the store's ID, or gives it one. Two processes that meet in a new store may each give it their own,
// so every ID leaves a mark, which [Store.is] looks for.
func (s *Store) identify(ctx context.Context) error {
	seed, err := s.read(ctx, idKey)
	if errors.Is(err, fs.ErrNotExist) {
		seed, err = s.settle(ctx, idKey, []byte(rand.Text()))
	}
	if err != nil {
		return err
	}
	s.id = fmt.Sprintf("%x", sha256.Sum256(seed))
	_, err = s.settle(ctx, s.id+".store", nil)
	return err
}

// settle writes a key that others may be writing too, and returns the value that stands. SeaweedFS can keep a write
// waiting for a lock, above all in its first half minute, so one that stalls is tried again unless the key is there.
func (s *Store) settle(ctx context.Context, key string, value []byte) ([]byte, error) {
	for {
		brief, cancel := context.WithTimeout(ctx, answerTimeout)
		err := s.write(brief, key, value)
		stalled := brief.Err() != nil && ctx.Err() == nil
		cancel()
		if err != nil && !stalled {
			return nil, err
		}
		standing, readErr := s.read(ctx, key)
		if err == nil || !errors.Is(readErr, fs.ErrNotExist) {
			return standing, readErr
		}
	}
}

// is reports whether this is the store that has the given ID.
func (s *Store) is(ctx context.Context, id string) (bool, error) {
	if id == s.id {
		return true, nil
	}
	_, err := s.Get(ctx, id+".store")
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// Get returns the value of a key, or fs.ErrNotExist.
func (s *Store) Get(ctx context.Context, key string) ([]byte, error) {
	if err := checkKey(key); err != nil {
		return nil, err
	}
	return s.read(ctx, key)
}

// Put replaces the value of a key, wholly or not at all.
func (s *Store) Put(ctx context.Context, key string, value []byte) error {
	if err := checkKey(key); err != nil {
		return err
	}
	return s.write(ctx, key, value)
}

// Delete removes a key, if it is there.
func (s *Store) Delete(ctx context.Context, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	if err := s.bucket.Delete(ctx, key); gcerrors.Code(err) != gcerrors.NotFound {
		return s.explain("delete from", err)
	}
	return nil
}

// Close releases the store's connections.
func (s *Store) Close() error { return s.bucket.Close() }

func checkKey(key string) error {
	if !validKey.MatchString(key) {
		return fmt.Errorf("%q is not a key", key)
	}
	return nil
}

func (s *Store) read(ctx context.Context, key string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	value, err := s.bucket.ReadAll(ctx, key)
	if gcerrors.Code(err) == gcerrors.NotFound {
		return nil, fmt.Errorf("the store %s lacks %s: %w", s.name, key, fs.ErrNotExist)
	}
	return value, s.explain("read", err)
}

// write cancels a write that failed. The bucket's WriteAll would put the part that fitted on a full disk in place.
func (s *Store) write(ctx context.Context, key string, value []byte) error {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	w, err := s.bucket.NewWriter(ctx, key, &blob.WriterOptions{ContentType: "application/octet-stream"})
	if err != nil {
		return s.explain("write to", err)
	}
	if _, err = w.Write(value); err != nil {
		cancel()
	}
	return s.explain("write to", cmp.Or(err, w.Close()))
}

func (s *Store) explain(verb string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s the store %s: %w", verb, s.name, err)
}
