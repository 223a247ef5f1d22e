package worker

import (
	"bytes"
	"io"
	"strings"
	"sync"
)

// keptLog bounds what is kept of the messages that a worker prints during one request.
const keptLog = 2 << 10

// log takes a worker's standard error.
type log struct {
	trace io.Writer

	mu     sync.Mutex
	prefix string
	// partial is an unfinished line, and kept the last whole ones.
	partial, kept []byte
	// dumping is set once the Go runtime lists its goroutines, which say nothing about the driver.
	dumping bool
}

func (l *log) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for piece := range bytes.Lines(p) {
		if l.partial = append(l.partial, piece...); bytes.HasSuffix(piece, []byte("\n")) || len(l.partial) > 1<<16 {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *log) endLine() {
	line := append(bytes.TrimSuffix(l.partial, []byte("\n")), '\n')
	if l.trace != nil {
		_, _ = io.WriteString(l.trace, l.prefix+string(line))
	}
	if l.dumping = l.dumping || bytes.HasPrefix(line, []byte("goroutine ")) && !bytes.Contains(l.kept, []byte("panic: ")); !l.dumping {
		l.kept = append(l.kept, line...)
		l.kept = l.kept[max(0, len(l.kept)-keptLog):]
	}
	l.partial = l.partial[:0]
}

func (l *log) setPrefix(prefix string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.prefix = prefix
}

func (l *log) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.partial) > 0 {
		l.endLine()
	}
}

func (l *log) forget() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept, l.dumping = nil, false
}

func (l *log) text() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return strings.ToValidUTF8(string(l.kept), "")
}

// showsOutOfMemory recognises the last words of Go, C++ and LLVM when an allocation fails.
func (l *log) showsOutOfMemory() bool {
	text := strings.ToLower(l.text())
	return strings.Contains(text, "out of memory") || strings.Contains(text, "std::bad_alloc") || strings.Contains(text, "cannot allocate memory")
}
