package hub

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"github.com/purport/purport/internal/files/atomicfile"
)

const mainBranch = "main"

// downloader fills the snapshot of one commit.
type downloader struct {
	Options
	*client
	cache
	commit string
}

// download completes the cache's copy of the model's newest commit.
func download(ctx context.Context, id string, o Options) (dir string, err error) {
	d := downloader{Options: o}
	if d.cache, err = openCache(id); err != nil {
		return "", err
	}
	if d.client, err = newClient(id); err != nil {
		return "", err
	}
	config, err := d.describe(ctx, mainBranch, configFile)
	if errors.Is(err, errNoFile) {
		return "", lacks(configFile)
	} else if err != nil {
		return "", err
	}
	d.commit = config.commit
	dir = d.snapshot(d.commit)
	if err := collect(dir, func(file string) (bool, error) { return d.provide(ctx, file) }); err != nil {
		return "", err
	}
	// Written last, so that a failure leaves an older commit in use.
	return dir, note(d.ref(), d.commit)
}

func (d *downloader) provide(ctx context.Context, file string) (exists bool, err error) {
	dir := d.snapshot(d.commit)
	target := inside(dir, file)
	if isFile(target) {
		return true, nil
	}
	// A model that is of no use is refused for that, whatever weights it has.
	if file == weightsFile && d.Check != nil {
		if err := d.Check(dir); err != nil {
			return false, err
		}
	}
	remote, err := d.describe(ctx, d.commit, file)
	if errors.Is(err, errNoFile) {
		return false, note(d.absenceMark(d.commit, file), "")
	} else if err != nil {
		return false, err
	}
	lock, err := d.lock(ctx, remote.hash)
	if err != nil {
		return false, err
	}
	defer func() { _ = lock.Close() }()
	if isFile(target) {
		return true, nil
	}
	blob := d.blob(remote.hash)
	fresh := !isFile(blob)
	if fresh {
		if err := d.fetch(ctx, file, remote); err != nil {
			return false, err
		}
	}
	return true, unwritable(link(blob, target, fresh))
}

// fetch makes a file's blob, going on from what an earlier try left.
func (d *downloader) fetch(ctx context.Context, file string, remote remoteFile) error {
	blob := d.blob(remote.hash)
	if err := os.MkdirAll(filepath.Dir(blob), 0o777); err != nil {
		return unwritable(err)
	}
	part, err := os.OpenFile(blob+".incomplete", os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return unwritable(err)
	}
	defer func() { _ = part.Close() }()
	if err := d.receive(ctx, part, file, remote.size); err != nil {
		return err
	}
	hash, err := checksum(part, remote)
	if err := errors.Join(err, part.Sync(), part.Close()); err != nil {
		return unwritable(err)
	}
	if hash != remote.hash {
		return errors.Join(fmt.Errorf("its %s does not match its checksum and was discarded; run again, and check any proxy or mirror", file), os.Remove(part.Name()))
	}
	return unwritable(atomicfile.Rename(part.Name(), blob))
}

// receive brings part up to size bytes.
func (d *downloader) receive(ctx context.Context, part *os.File, file string, size int64) error {
	done, err := part.Seek(0, io.SeekEnd)
	if err != nil || done >= size {
		return err
	}
	reply, err := d.send(ctx, http.MethodGet, d.commit, file, done)
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusPartialContent { // the server starts over
		done = 0
	}
	buffer := make([]byte, 256<<10)
	for {
		if d.Progress != nil {
			d.Progress(file, done, size)
		}
		if done == size {
			return nil
		}
		if err != nil {
			return fmt.Errorf("its %s broke off after %d of %d bytes: %w; run again to go on from there", file, done, size, err)
		}
		var n int
		n, err = reply.Body.Read(buffer[:min(int64(len(buffer)), size-done)])
		if _, err := part.WriteAt(buffer[:n], done); err != nil {
			return unwritable(err)
		}
		done += int64(n)
	}
}

// checksum returns the kind of hash that the hub gave for the file.
func checksum(part *os.File, remote remoteFile) (string, error) {
	hash := sha256.New()
	if len(remote.hash) == 2*sha1.Size {
		hash = sha1.New()
		_, _ = fmt.Fprintf(hash, "blob %d\x00", remote.size)
	}
	_, err := io.Copy(hash, io.NewSectionReader(part, 0, remote.size+1)) // a byte too many shows
	return hex.EncodeToString(hash.Sum(nil)), err
}
