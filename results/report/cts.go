package report

import (
	"bufio"
	"encoding/json"

	"conform/results"
)

// CTS writes the JSON that the Khronos CTS writes. Its readers bring their own
// expectations, so it holds outcomes from before the baseline is applied.
func (r *Report) CTS(w *bufio.Writer) error {
	put(w, "{\n\t\"cmd\": \"conform\",\n\t\"args\": ", quoteJSON(r.arguments()), ",\n\t\"results\": {")
	separator := "\n\t\t"
	for i := range r.Outcomes {
		result := "fail"
		switch r.Outcomes[i].Status {
		case results.Pass, results.Warn:
			result = "pass"
		case results.Skip:
			result = "skip"
		}
		put(w, separator, quoteJSON(r.Outcomes[i].Name), `: "`, result, `"`)
		separator = ",\n\t\t"
	}
	put(w, "\n\t}\n}\n")
	return nil
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) // cannot fail for a string
	return string(quoted)
}
