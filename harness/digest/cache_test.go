package digest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"conform/harness/digest"
)

func summaries(n int, salt uint64) []digest.Summary {
	all := make([]digest.Summary, n)
	for i := range all {
		all[i] = digest.Summary{In: salt + uint64(i), Want: ^salt * uint64(i+1), Flags: digest.Flags(i % 8)}
	}
	return all
}

// entry stores five summaries in a new cache, and returns it with their file.
func entry(t *testing.T, build, key string) (cache *digest.Cache, path string, content []byte) {
	t.Helper()
	root := t.TempDir()
	cache = digest.NewCache(root, build)
	cache.Store(key, summaries(5, 1))
	paths, _ := filepath.Glob(filepath.Join(root, "*", "*"))
	if len(paths) != 1 || !slices.Equal(cache.Load(key, 5), summaries(5, 1)) {
		t.Fatalf("storing left the files %q, from which came %v", paths, cache.Load(key, 5))
	}
	content, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	return cache, paths[0], content
}

func TestDamagedEntryCountsAsAbsent(t *testing.T) {
	cache, path, content := entry(t, "build", "key")
	_, _, otherKey := entry(t, "build", "other")
	_, _, otherBuild := entry(t, "other", "key")
	damaged := [][]byte{append(slices.Clone(content), 0), make([]byte, len(content)), otherKey, otherBuild}
	for i := range content {
		flipped := slices.Clone(content)
		flipped[i] ^= 1 << (i % 8)
		damaged = append(damaged, flipped, content[:i])
	}
	for _, bad := range damaged {
		if err := os.WriteFile(path, bad, 0o600); err != nil {
			t.Fatal(err)
		}
		if got := cache.Load("key", 5); got != nil {
			t.Fatalf("% x gave %v", bad, got)
		}
	}
	if cache.Store("key", summaries(5, 1)); cache.Load("key", 5) == nil {
		t.Error("the entry was not mended")
	}
}

func TestEntryIsForOneKeyLengthAndBuild(t *testing.T) {
	cache, path, _ := entry(t, "build", "key")
	root := filepath.Dir(filepath.Dir(path))
	if cache.Load("other", 5) != nil || cache.Load("key", 4) != nil || digest.NewCache(root, "other").Load("key", 5) != nil {
		t.Error("the entry answered for something else")
	}
	if digest.NewCache(root, "build").Load("key", 5) == nil {
		t.Error("the entry did not outlast its process")
	}
}

// A file in the folder's place stops even a user to whom nothing is read-only.
func TestUnusableCacheStoresNothing(t *testing.T) {
	_, file, _ := entry(t, "build", "key")
	for _, cache := range []*digest.Cache{nil, digest.NewCache(file, "build")} {
		if cache.Store("key", summaries(5, 1)); cache.Load("key", 5) != nil {
			t.Error("something was stored")
		}
	}
}

func TestReadersNeverSeeAMixOfWriters(t *testing.T) {
	const n = 4000
	root := t.TempDir()
	var all sync.WaitGroup
	for salt := range uint64(4) {
		all.Go(func() {
			cache := digest.NewCache(root, "build")
			for range 50 {
				cache.Store("key", summaries(n, salt))
				if got := cache.Load("key", n); got != nil && !slices.Equal(got, summaries(n, got[0].In)) {
					t.Error("a reader got what nobody wrote")
				}
			}
		})
	}
	all.Wait()
}

func TestOldBuildsAreRemoved(t *testing.T) {
	root := t.TempDir()
	for n := range 10 {
		digest.NewCache(root, fmt.Sprint(n)).Store("key", summaries(1, 1))
	}
	if left, _ := os.ReadDir(root); len(left) != 3 || digest.NewCache(root, "9").Load("key", 1) == nil {
		t.Errorf("%v are left, want three with the last", left)
	}
}
