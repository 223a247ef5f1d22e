package mock_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestNoProgramLinksTheMock(t *testing.T) {
	// Every package but the tests, so that the command and any example built on it are covered.
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{if eq .Name "main"}}{{join .Deps "\n"}}{{end}}`, "conform/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	linked := strings.Fields(string(out))
	if !slices.Contains(linked, "conform/cl") {
		t.Fatalf("the list lacks the real driver: %s", out)
	}
	if slices.Contains(linked, "conform/backend/mock") {
		t.Error("a program imports conform/backend/mock, so a user could get a verdict from it")
	}
}
