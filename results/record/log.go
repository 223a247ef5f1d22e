package record

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"conform/results"
)

// syncEvery is how stale the record on disk may be when a result arrives.
const syncEvery = time.Second

// Log collects the outcomes of a run as they arrive. It is not safe for
// concurrent use.
type Log struct {
	table   *table
	details allowance
	opened  time.Time

	file    *os.File // nil when the run is kept in memory only
	encoder *json.Encoder
	synced  time.Time
}

// Start begins a run of the named cases. If the folder holds a run, Start
// continues it, provided that the driver and the settings are the same. With a
// nil folder nothing is stored.
func Start(folder *Folder, header Header, names []string) (*Log, error) {
	log := &Log{table: newTable(&Run{Header: header}, len(names)), opened: time.Now()}
	if err := log.table.add(names); err != nil {
		return nil, err
	}
	if folder == nil {
		return log, nil
	}
	if holdsRun(folder.Path) {
		if err := log.resume(folder.Path); err != nil {
			return nil, err
		}
	}
	// Saving a resumed run afresh drops the lines that a crash tore.
	if err := folder.Save(log.table.run); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(folder.record(), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return nil, err
	}
	log.file, log.encoder = file, newEncoder(file)
	return log, nil
}

func (l *Log) resume(dir string) error {
	earlier, err := Read(dir)
	if err != nil {
		return err
	}
	run := l.table.run
	differences := conflicts(earlier.Header, run.Header)
	differences.value("shard", earlier.Shard.String(), run.Shard.String())
	// Two builds of a driver often give the same version, and differ only in where they are.
	for _, variable := range LoaderVariables {
		differences.value(variable, earlier.Device.Environment[variable], run.Device.Environment[variable])
	}
	if len(differences) == 0 {
		differences.value("cases", Select(earlier.Names()).String(), Select(run.Names()).String())
	}
	if len(differences) > 0 {
		return fmt.Errorf("cannot resume %s, which was run with another driver or other settings:%s", dir, differences)
	}
	earlier.Expected = run.Expected
	l.table = newTable(earlier, 0)
	for i := range earlier.Outcomes {
		l.details.spend(&earlier.Outcomes[i])
	}
	return nil
}

// Done reports whether a case has a result.
func (l *Log) Done(name string) bool {
	i, selected := l.table.index[name]
	return selected && l.table.run.Outcomes[i].Status != results.Missing
}

// Select adds cases to a run that makes them up as it goes. Names that the run
// has already are ignored.
func (l *Log) Select(names []string) error {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, selected := l.table.index[name]
		return selected
	})
	if err := l.table.add(names); err != nil {
		return err
	}
	return l.write(bodyLine{Cases: names})
}

// Add records the outcome of a selected case.
func (l *Log) Add(o results.Outcome) error {
	l.details.spend(&o)
	if err := l.table.set(o); err != nil {
		return err
	}
	return l.write(bodyLine{Outcome: &o})
}

func (l *Log) write(line bodyLine) error {
	if l.file == nil {
		return nil
	}
	err := l.encoder.Encode(line)
	if err == nil && time.Since(l.synced) > syncEvery {
		err = l.file.Sync()
		l.synced = time.Now()
	}
	if err != nil {
		return fmt.Errorf("cannot store results: %w", err)
	}
	return nil
}

// Close ends the log and returns the run so far.
func (l *Log) Close() (*Run, error) {
	run := l.table.run
	run.sort()
	run.Elapsed += time.Since(l.opened).Seconds()
	if l.file == nil {
		return run, nil
	}
	return run, cmp.Or(l.write(bodyLine{Elapsed: run.Elapsed}), l.file.Sync(), l.file.Close())
}
