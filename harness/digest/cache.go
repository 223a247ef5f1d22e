package digest

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// keptBuilds is how many builds of the program keep their entries.
const keptBuilds = 3

// Cache stores summaries. It only ever saves time: an entry that cannot be
// read, written or verified counts as absent. The nil Cache and the empty key store nothing.
type Cache struct {
	// folder returns the folder of this build, or "".
	folder func() string
}

// UserCache returns the cache in the user's cache folder. Its entries belong
// to this very executable, so a changed reference cannot meet a stale one.
func UserCache() *Cache {
	return &Cache{sync.OnceValue(func() string {
		root, err := os.UserCacheDir()
		build, err2 := executableHash()
		if errors.Join(err, err2) != nil {
			return ""
		}
		return claim(filepath.Join(root, "conform", "digests"), build)
	})}
}

// NewCache returns the cache for one build of the references, under root.
func NewCache(root, build string) *Cache {
	return &Cache{sync.OnceValue(func() string { return claim(root, build) })}
}

func executableHash() (string, error) {
	// Where /proc has it, this is the running image even if its file has been replaced.
	f, err := os.Open("/proc/self/exe")
	if err != nil {
		path, _ := os.Executable()
		if f, err = os.Open(path); err != nil {
			return "", err
		}
	}
	hash := sha256.New()
	_, err = io.Copy(hash, f)
	return hex.EncodeToString(hash.Sum(nil)[:16]), errors.Join(err, f.Close())
}

// claim marks a build's folder as used, and removes those of all but the latest builds.
func claim(root, build string) string {
	folder, now := filepath.Join(root, build), time.Now()
	if errors.Join(os.MkdirAll(folder, 0o755), os.Chtimes(folder, now, now)) != nil {
		return folder
	}
	entries, _ := os.ReadDir(root)
	var builds []fs.FileInfo
	for _, e := range entries {
		if info, err := e.Info(); err == nil && e.Name() != build {
			builds = append(builds, info)
		}
	}
	slices.SortFunc(builds, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for _, old := range builds[min(len(builds), keptBuilds-1):] {
		_ = os.RemoveAll(filepath.Join(root, old.Name()))
	}
	return folder
}

func (c *Cache) path(key string) string {
	if c == nil || key == "" || c.folder() == "" {
		return ""
	}
	name := sha256.Sum256([]byte(key))
	return filepath.Join(c.folder(), hex.EncodeToString(name[:16]))
}

// seal ties an entry's content to its place: its build and its key.
func seal(path string, content []byte) []byte {
	sum := sha256.Sum256(slices.Concat([]byte(filepath.Base(filepath.Dir(path))+filepath.Base(path)), content))
	return sum[:]
}

const summarySize = 17

// Load returns the n summaries stored under a key, or nil.
func (c *Cache) Load(key string, n int) []Summary {
	path := c.path(key)
	if info, err := os.Stat(path); err != nil || info.Size() != int64(sha256.Size+n*summarySize) {
		return nil
	}
	entry, err := os.ReadFile(path)
	if err != nil || len(entry) != sha256.Size+n*summarySize || !bytes.Equal(entry[:sha256.Size], seal(path, entry[sha256.Size:])) {
		return nil
	}
	summaries := make([]Summary, 0, n)
	for s := range slices.Chunk(entry[sha256.Size:], summarySize) {
		summaries = append(summaries, Summary{binary.LittleEndian.Uint64(s), binary.LittleEndian.Uint64(s[8:]), Flags(s[16])})
	}
	return summaries
}

// Store saves summaries under a key, if it can. Writers that race write the
// same bytes, and a reader that comes between them fails the seal.
func (c *Cache) Store(key string, summaries []Summary) {
	path := c.path(key)
	if path == "" {
		return
	}
	var content []byte
	for _, s := range summaries {
		content = append(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(content, s.In), s.Want), byte(s.Flags))
	}
	_ = os.WriteFile(path, append(seal(path, content), content...), 0o644)
}
