package report

import (
	"bufio"
	"encoding/xml"
	"strconv"

	"conform/results"
	"conform/results/gate"
)

// junitElement returns the child that a test case has for a status, if any.
func junitElement(status results.Status) string {
	switch status {
	case results.Pass, results.Warn:
		return ""
	case results.Skip, gate.ExpectedFail, gate.KnownFlake:
		return "skipped"
	case results.Crash, results.Timeout, results.Missing:
		return "error"
	}
	return "failure"
}

// junitWriter streams the document, since marshalling a large run takes seconds.
type junitWriter struct {
	*Report
	w       *bufio.Writer
	details int
	scratch []byte
}

func (r *Report) junit(w *bufio.Writer) error {
	j := junitWriter{Report: r, w: w}
	put(w, xml.Header, `<testsuites name="conform"`)
	j.totals(0, len(r.Outcomes))
	for from, to := 0, 0; from < len(r.Outcomes); from = to {
		suite := results.ParseName(r.Outcomes[from].Name).Suite
		for to < len(r.Outcomes) && results.ParseName(r.Outcomes[to].Name).Suite == suite {
			to++
		}
		j.suite(suite, from, to)
	}
	put(w, "</testsuites>\n")
	return nil
}

func (j *junitWriter) text(text string) {
	j.scratch = append(j.scratch[:0], text...)
	_ = xml.EscapeText(j.w, j.scratch) // Flush reports any error
}

func (j *junitWriter) attribute(name, value string) {
	put(j.w, " ", name, `="`)
	j.text(value)
	put(j.w, `"`)
}

// totals ends an opening tag with the counts for a range of cases.
func (j *junitWriter) totals(from, to int) {
	counts, time := map[string]int{}, 0.0
	for i := from; i < to; i++ {
		counts[junitElement(j.Statuses[i])]++
		time += j.Outcomes[i].Seconds
	}
	j.attribute("tests", strconv.Itoa(to-from))
	j.attribute("failures", strconv.Itoa(counts["failure"]))
	j.attribute("errors", strconv.Itoa(counts["error"]))
	j.attribute("skipped", strconv.Itoa(counts["skipped"]))
	j.attribute("time", strconv.FormatFloat(time, 'f', 3, 64))
	put(j.w, ">\n")
}

func (j *junitWriter) suite(name string, from, to int) {
	put(j.w, "<testsuite")
	j.attribute("name", name)
	j.attribute("timestamp", j.Started.UTC().Format("2006-01-02T15:04:05"))
	j.totals(from, to)
	put(j.w, "<properties>\n")
	for _, f := range j.facts() {
		put(j.w, "<property")
		j.attribute("name", f.Name)
		j.attribute("value", f.Value)
		put(j.w, "/>\n")
	}
	put(j.w, "</properties>\n")
	for i := from; i < to; i++ {
		j.testCase(&j.Outcomes[i], j.Statuses[i])
	}
	put(j.w, "</testsuite>\n")
}

func (j *junitWriter) testCase(o *results.Outcome, status results.Status) {
	name := results.ParseName(o.Name)
	put(j.w, "<testcase")
	j.attribute("classname", name.Suite+"."+name.Operation)
	j.attribute("name", o.Name)
	j.attribute("time", seconds(o.Seconds))
	element := junitElement(status)
	if element == "" {
		put(j.w, "/>\n")
		return
	}
	detailed := element != "skipped" && status != results.Missing && j.details < maxDetails
	message := string(status)
	if detailed || element == "skipped" {
		if line := headline(o); line != "" {
			message += ": " + line
		}
	}
	put(j.w, "><", element)
	j.attribute("message", message)
	if element != "skipped" {
		j.attribute("type", string(status))
	}
	put(j.w, ">")
	if detailed {
		j.details++
		j.text(Detail(&j.Header, o, Full))
	}
	put(j.w, "</", element, "></testcase>\n")
}
