package cli

import "testing"

func TestAnEmptyFileDoesNotEmptyAList(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.ok("lists set stack nginx")
	sh.pipe("\n").exits(exitFailure, "lists set stack --file -", "has no items")
	sh.ok("lists show stack", "nginx")
}
