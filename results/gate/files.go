package gate

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"conform/results"
	"conform/results/internal/textfile"
	"conform/results/record"
)

const maxLine = 64 << 10

// Load reads baseline and flakes files. A folder stands for its *-fails.txt or
// *-flakes.txt files. Where baselines disagree, the later file wins. Entries
// whose name exists rejects are listed as unknown.
func Load(baselines, flakes []string, exists func(name string) bool) (record.Expectations, error) {
	var expected record.Expectations
	files, err := expand(baselines, "-fails.txt")
	if err != nil {
		return expected, err
	}
	for _, file := range files {
		if err := loadBaseline(&expected, file, exists); err != nil {
			return expected, err
		}
	}
	expected.Flakes, err = loadPatterns(flakes, "-flakes.txt")
	return expected, err
}

// LoadSkips reads skips files. A folder stands for its *-skips.txt files.
func LoadSkips(paths []string) ([]string, error) { return loadPatterns(paths, "-skips.txt") }

// expand replaces each folder by those of its files that end in suffix.
func expand(paths []string, suffix string) ([]string, error) {
	var files []string
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			files = append(files, path)
			continue
		}
		entries, err := os.ReadDir(path)
		if err != nil {
			return nil, err
		}
		before := len(files)
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), suffix) {
				files = append(files, filepath.Join(path, entry.Name()))
			}
		}
		if len(files) == before {
			return nil, fmt.Errorf("the folder %s holds no *%s file", path, suffix)
		}
	}
	return files, nil
}

// eachEntry visits the lines of a file that are neither blank nor comments.
func eachEntry(file string, visit func(number int, text string) error) error {
	return textfile.Each(file, maxLine, func(line textfile.Line) error {
		if line.Text[0] == '#' {
			return nil
		}
		return visit(line.Number, string(line.Text))
	})
}

func loadBaseline(expected *record.Expectations, file string, exists func(string) bool) error {
	if expected.Baseline == nil {
		expected.Baseline = map[string]results.Status{}
	}
	firstAt := map[string]int{}
	return eachEntry(file, func(number int, text string) error {
		name, status, err := parseEntry(text)
		if err != nil || name == "" {
			return err
		}
		if at, twice := firstAt[name]; twice {
			if earlier := expected.Baseline[name]; earlier != status {
				return fmt.Errorf("%s is %s here but %s on line %d; keep one", name, status, earlier, at)
			}
			return nil
		}
		firstAt[name] = number
		expected.Baseline[name] = status
		if !exists(name) {
			expected.Unknown = append(expected.Unknown, fmt.Sprintf("%s:%d: %s", file, number, name))
		}
		return nil
	})
}

// parseEntry reads "name,Status", with or without the seconds of results.csv
// and a comment after it. A spreadsheet's row of bare commas gives no name.
func parseEntry(text string) (string, results.Status, error) {
	entry, _, _ := strings.Cut(strings.ReplaceAll(text, "\t", " "), " #")
	fields := strings.Split(entry, ",")
	for i, field := range fields {
		fields[i] = strings.Trim(strings.TrimSpace(field), `"`)
	}
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	if len(fields) == 0 {
		return "", "", nil
	}
	if len(fields) == 3 {
		if _, err := strconv.ParseFloat(fields[2], 64); err == nil {
			fields = fields[:2]
		}
	}
	if len(fields) != 2 || fields[0] == "" {
		return "", "", fmt.Errorf("want name,Status with a comma between, got %q", results.Clip(text, 120))
	}
	status, err := parseStatus(fields[1])
	return fields[0], status, err
}

// parseStatus reads any status that a report can hold as the outcome that it
// stands for, so that failures.csv and results.csv serve as baselines.
func parseStatus(text string) (results.Status, error) {
	switch {
	case strings.EqualFold(text, string(KnownFlake)):
		return results.Flake, nil
	case strings.EqualFold(text, "UnexpectedPass"): // from older deqp-runners
		return results.Pass, nil
	}
	for _, status := range []results.Status{
		results.Fail, results.Crash, results.Timeout, results.Flake, results.Missing,
		results.Warn, results.Pass, results.Skip, ExpectedFail,
	} {
		if strings.EqualFold(text, string(status)) || strings.EqualFold(text, string(Improvement(status))) {
			return status, nil
		}
	}
	return "", fmt.Errorf("unknown status %q; want Fail, Crash, Timeout, Flake or Warn", results.Clip(text, 60))
}

func loadPatterns(paths []string, suffix string) ([]string, error) {
	files, err := expand(paths, suffix)
	if err != nil {
		return nil, err
	}
	var patterns []string
	for _, file := range files {
		err := eachEntry(file, func(_ int, text string) error {
			if strings.Contains(text, ",") && isEntry(text) {
				return errors.New("this is a baseline entry, but the file takes one regular expression a line; remove the status")
			}
			patterns = append(patterns, text)
			_, err := regexp.Compile(text)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(patterns)
	return slices.Compact(patterns), nil
}

func isEntry(text string) bool {
	name, _, err := parseEntry(text)
	return err == nil && name != ""
}
