package cli

import "testing"

func TestAnEmptyFileDoesNotEmptyAList(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.ok("lists set stack nginx")
	sh.pipe("\n").exits(exitFailure, "lists set stack --file -", "has no items")
	sh.ok("lists show stack", "nginx")
}

func TestARuleOnAnEmptyListIsWarnedOf(t *testing.T) {
	sh := newShell(t)
	sh.become("ada")
	sh.ok("lists set stack nginx")
	sh.ok("lists remove stack nginx", "finds nothing on it")
	sh.ok("rules try deliver --list stack", "The list stack is empty")
	sh.ok("rules add deliver --list stack --cvss 9", "has(summary, lists.stack)) && attributes.cvss >= 9", "The list stack is empty")
}
