package local

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"feedme/shared/domain"
)

// Beside the table, the data folder has what the operator's commands need to find the server.
const (
	tokenFile   = "operator-token"
	addressFile = "address"
)

func readLine(data, name string) (string, error) {
	content, err := os.ReadFile(filepath.Join(data, name))
	return strings.TrimSpace(string(content)), err
}

func writeLine(data, name, line string) error {
	return os.WriteFile(filepath.Join(data, name), []byte(line+"\n"), 0o600)
}

// OperatorToken reads the token that a server made in its data folder.
func OperatorToken(data string) (string, error) { return readLine(data, tokenFile) }

func ensureOperatorToken(data string) (string, error) {
	token, err := OperatorToken(data)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if token != "" {
		return token, nil
	}
	token = "fm_operator_" + domain.RandomID(40)
	return token, writeLine(data, tokenFile, token)
}

// Address reads the URL at which the folder's server last listened.
func Address(data string) (string, error) { return readLine(data, addressFile) }

// SaveAddress records it.
func SaveAddress(data, url string) error { return writeLine(data, addressFile, url) }
