package report_test

import (
	"context"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"conform/internal/testenv"
	"conform/results/report"
)

// probe uses the page as a person would, and leaves what it saw in the document.
const probe = `<script>
const seen = [], text = s => [...document.querySelectorAll(s)].map(n => n.textContent).join("|");
const press = (s, label) => [...document.querySelectorAll(s)].find(n => (n.textContent + n.title).includes(label)).click();
seen.push(text("#facts div:first-child dd"), "images " + document.images.length, text("h2 small"));
seen.push(text("#map thead th"), text("#accuracy tbody tr > *"), $("#accuracy .track div").style.width);
press("#statuses button", "Crash");
seen.push(text("#cases summary"), text("#cases pre").split("\n")[0]);
press("#statuses button", "Crash");
$("#search").value = "a/ abs"; $("#search").dispatchEvent(new Event("input"));
seen.push(text("#cases summary"));
press("#map button", "a/abs/half");
seen.push(text("#cases pre"));
document.body.replaceChildren(make("output", {}, seen.join("\n")));
</script>`

func TestPageInABrowser(t *testing.T) {
	browser := testenv.Program(t, "chromium")
	_, dir := write(t, mixedRun())
	page := filepath.Join(dir, "probed.html")
	must(t, os.WriteFile(page, append(read(t, dir, report.PageName), probe...), 0o666))
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server",
		"--user-data-dir=" + t.TempDir(), "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, browser, append(args, "file://"+page)...).Output()
	must(t, err)
	seen := regexp.MustCompile(`(?s)<output>(.*)</output>`).FindSubmatch(dom)
	if seen == nil {
		t.Fatalf("the page's script did not finish:\n%s", dom)
	}
	want := []string{
		markup, "images 0", "3 findings|7 operations|1 row|8 cases",
		"Operation|int|half|float", "b/sin|float||2|4|a = 3", "40%",
		"Crashb/crash/int/<a&b>", "message     [2J" + markup,
		"Passa/abs/int/buffer|Skipa/abs/half/buffer",
		"the device lacks cl_khr_fp16",
	}
	if diff := cmp.Diff(want, strings.Split(html.UnescapeString(string(seen[1])), "\n")); diff != "" {
		t.Error(diff)
	}
}
