package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"os"
	"strings"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// file is a folder if its name ends in a slash.
type file struct {
	name    string
	mode    int64
	owner   int
	content []byte
}

// archive returns all that the image holds, as a tar file. It has no dates, so equal binaries make equal images.
func archive(binary string) ([]byte, error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return nil, err
	}
	var archived bytes.Buffer
	writer := tar.NewWriter(&archived)
	for _, f := range []file{
		{name: "bin/", mode: 0o755},
		{name: "bin/feedme", mode: 0o755, content: program},
		{name: "data/", mode: 0o700, owner: user}, // a new volume takes over this owner
		{name: "etc/", mode: 0o755},
		{name: "etc/ssl/", mode: 0o755},
		{name: "etc/ssl/certs/", mode: 0o755},
		{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: certificates()},
		{name: "tmp/", mode: 0o1777},
	} {
		header := &tar.Header{Name: f.name, Mode: f.mode, Uid: f.owner, Gid: f.owner, Size: int64(len(f.content))}
		if strings.HasSuffix(f.name, "/") {
			header.Typeflag = tar.TypeDir
		}
		if err := writer.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f.content); err != nil {
			return nil, err
		}
	}
	err = writer.Close()
	return archived.Bytes(), err
}

// certificates returns the roots that Mozilla trusts. Those that it trusts only in part are left out, as
// the file cannot say so.
func certificates() (all []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			all = append(all, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return all
}
