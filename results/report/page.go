package report

import (
	"bufio"
	"embed"
	"html/template"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"conform/results"
	"conform/results/gate"
	"conform/typeinfo"
)

//go:embed page
var pageFiles embed.FS

// maxFindings is how many findings the page lists.
const maxFindings = 500

// pageData is what the page's script reads. It is laid out by column, with
// each string stored once, so that half a million cases load quickly.
type pageData struct {
	Facts    []fact       `json:"facts"`
	Device   []fact       `json:"device"`
	Unknown  []string     `json:"unknown"`
	Statuses []pageStatus `json:"statuses"`
	// Elements orders the columns of the map.
	Elements []string `json:"elements"`

	// A case's name is its Operation, which includes the suite, its Type and its Form.
	Operation column `json:"operation"`
	Type      column `json:"type"`
	Form      column `json:"form"`
	// Reason says why a case was skipped.
	Reason column `json:"reason"`
	// Status indexes Statuses, and Finding counts from 1, with 0 for none.
	Status  []int `json:"status"`
	Finding []int `json:"finding"`

	Findings     []pageFinding `json:"findings"`
	MoreFindings int           `json:"moreFindings"`
	// Details is keyed by the index of the case.
	Details  map[int]string `json:"details"`
	Accuracy pageAccuracy   `json:"accuracy"`
	// Replay is a command with "CASE" in place of a name.
	Replay string `json:"replay"`
}

type pageStatus struct {
	Name  results.Status `json:"name"`
	Count int            `json:"count"`
	// Tone is the class that colours it.
	Tone string `json:"tone"`
}

type pageFinding struct {
	Title      string `json:"title"`
	Scope      string `json:"scope"`
	Count      int    `json:"count"`
	Example    int    `json:"example"`
	Reproducer string `json:"reproducer,omitempty"`
}

// pageAccuracy has one entry in each list for each case that measured its error.
type pageAccuracy struct {
	Case     []int     `json:"case"`
	ULP      []float64 `json:"ulp"`
	Bound    []float64 `json:"bound"`
	Operands column    `json:"operands"`
}

// column is a list of strings, few of them distinct.
type column struct {
	Values []string `json:"values"`
	Index  []int    `json:"index"`
	known  map[string]int
}

func (c *column) add(value string) {
	at, seen := c.known[value]
	if !seen {
		if c.known == nil {
			c.known = map[string]int{}
		}
		at = len(c.Values)
		c.known[value] = at
		c.Values = append(c.Values, value)
	}
	c.Index = append(c.Index, at)
}

func tone(status results.Status) string {
	switch status {
	case results.Pass:
		return "pass"
	case results.Skip:
		return "skip"
	case results.Warn:
		return "warn"
	case gate.ExpectedFail, gate.KnownFlake:
		return "known"
	}
	return "fail"
}

func (r *Report) page(w *bufio.Writer) error {
	page, err := template.ParseFS(pageFiles, "page/page.html")
	if err != nil {
		return err
	}
	style, err := pageFiles.ReadFile("page/page.css")
	if err != nil {
		return err
	}
	script, err := pageFiles.ReadFile("page/page.js")
	if err != nil {
		return err
	}
	return page.Execute(w, struct {
		Device, Conclusion string
		Passed             bool
		Style              template.CSS
		Script             template.JS
		Data               *pageData
	}{r.Device.Name, r.conclusion(), r.Failed == 0 && !r.Idle() && !r.Stopped, template.CSS(style), template.JS(script), r.pageData()})
}

func (r *Report) pageData() *pageData {
	d := &pageData{
		Facts:   append(r.facts(), fact{"Started", r.Started.UTC().Format(time.DateTime) + " UTC"}),
		Device:  r.deviceFacts(),
		Unknown: r.Expected.Unknown,
		Details: map[int]string{},
		Replay:  Command(&r.Header, "run", "CASE"),
	}
	for _, t := range typeinfo.All {
		d.Elements = append(d.Elements, t.String())
	}
	order := r.statusOrder()
	for _, status := range order {
		d.Statuses = append(d.Statuses, pageStatus{status, r.Counts[status], tone(status)})
	}
	faulty := map[*results.Outcome]int{}
	for i := range r.Outcomes {
		o := &r.Outcomes[i]
		d.addCase(i, o, slices.Index(order, r.Statuses[i]))
		if o.Status.Faulty() || o.Status == results.Warn {
			faulty[o] = i
		}
	}
	r.addFindings(d, faulty)
	for i := range r.Outcomes {
		if o := &r.Outcomes[i]; o.Status == results.Pass && len(o.Notes) > 0 && len(d.Details) < maxDetails {
			d.Details[i] = Detail(&r.Header, o, Full)
		}
	}
	return d
}

func (d *pageData) addCase(i int, o *results.Outcome, status int) {
	name := results.ParseName(o.Name)
	d.Operation.add(o.Name[:min(len(o.Name), len(name.Suite)+1+len(name.Operation))])
	d.Type.add(name.Type)
	d.Form.add(name.Form)
	d.Status = append(d.Status, status)
	if o.Status == results.Skip {
		d.Reason.add(o.Message)
	} else {
		d.Reason.add("")
	}
	if a := o.Accuracy; a != nil {
		d.Accuracy.Case = append(d.Accuracy.Case, i)
		d.Accuracy.ULP = append(d.Accuracy.ULP, short(a.ULP))
		d.Accuracy.Bound = append(d.Accuracy.Bound, short(a.Bound))
		d.Accuracy.Operands.add(a.Operands)
	}
}

// short drops digits that the page has no use for.
func short(x float64) float64 {
	rounded, err := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 6, 64), 64)
	if err != nil {
		return x // rounding would overflow
	}
	return rounded
}

// addFindings describes each finding's example, and then as many of its other
// cases as there is room for. index locates the outcomes that findings hold.
func (r *Report) addFindings(d *pageData, index map[*results.Outcome]int) {
	shown := r.Findings[:min(len(r.Findings), maxFindings)]
	d.MoreFindings = len(r.Findings) - len(shown)
	d.Finding = make([]int, len(r.Outcomes))
	for n := range shown {
		f := &shown[n]
		d.Findings = append(d.Findings, pageFinding{f.Title(), f.Scope(), len(f.Cases), index[f.Example], f.Reproducer})
		d.Details[index[f.Example]] = Detail(&r.Header, f.Example, Full)
	}
	for n := range shown {
		for _, o := range shown[n].Cases {
			d.Finding[index[o]] = n + 1
			if len(d.Details) < maxDetails {
				d.Details[index[o]] = Detail(&r.Header, o, Full)
			}
		}
	}
}

func (r *Report) deviceFacts() []fact {
	facts := []fact{{"conform", r.Version}, {"patterns", r.arguments()}}
	for _, table := range []map[string]string{r.Device.Facts, r.Device.Capacity, r.Device.Environment} {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			facts = append(facts, fact{name, table[name]})
		}
	}
	facts = append(facts, fact{"extensions", strings.Join(r.Device.Extensions, " ")}, fact{"features", strings.Join(r.Device.Features, " ")})
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}
