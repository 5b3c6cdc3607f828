package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// savedLogin is what feedme login keeps.
type savedLogin struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	// Made is set if login made the token, and was not given it.
	Made bool `json:"made,omitempty"`
}

func loginPath() (string, error) {
	base, err := os.UserConfigDir()
	return filepath.Join(base, "feedme", "login.json"), err
}

var errNoLogin = errors.New(`you are not logged in; run "feedme login", or set FEEDME_URL and FEEDME_TOKEN`)

func readLogin() (login savedLogin, err error) {
	path, err := loginPath()
	if err != nil {
		return login, errNoLogin
	}
	content, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return login, errNoLogin
	case err == nil && (json.Unmarshal(content, &login) != nil || login.URL == "" || login.Token == ""):
		return login, fmt.Errorf(`%s is damaged; run "feedme login" again`, path)
	}
	return login, err
}

// save replaces the file with a new one that only its owner can read, whatever the old one allowed.
func (l savedLogin) save() error {
	path, err := loginPath()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "login-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(json.NewEncoder(file).Encode(l), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
