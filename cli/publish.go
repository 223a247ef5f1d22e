package cli

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"os"

	"conform/results/record"
	"conform/results/report"
)

// publish writes the reports, if there is a folder, prints the summary, and
// returns the verdict. err is a failure to store something else in the folder.
func publish(out io.Writer, r *report.Report, folder *record.Folder, err error) error {
	var dir string
	if folder != nil {
		dir = folder.Path
		err = cmp.Or(err, r.WriteFiles(dir))
	}
	err = cmp.Or(err, writeCTSResults(r))
	// The summary must not say that the gate passed when the exit status will not.
	r.Unstored = err != nil
	_, printErr := io.WriteString(out, r.Text(dir))
	switch err = cmp.Or(err, printErr); {
	case err != nil:
		return err
	case r.Idle():
		return errors.New("no case ran; choose other patterns, skips or another --device (see `conform devices`)")
	case r.Failed > 0:
		return errGateFailed
	}
	return nil
}

// writeCTSResults honours the variable with which the CTS is told where to put its results.
func writeCTSResults(r *report.Report) error {
	path := os.Getenv("CL_CONFORMANCE_RESULTS_FILENAME")
	if path == "" {
		return nil
	}
	// It may name a device or a pipe, which must not be replaced.
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	return cmp.Or(r.CTS(w), w.Flush(), file.Close())
}
