package config

import (
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"feedme/shared/wire"
)

const header = `# Apply this with: feedme apply FILE
# ${NAME} stands for a secret in the environment. Where one is not set, what the server has stays.

`

// Write writes a configuration as a file.
func Write(w io.Writer, config wire.Config) error {
	if _, err := io.WriteString(w, header); err != nil {
		return err
	}
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	if err := encoder.Encode(config); err != nil {
		return fmt.Errorf("writing the configuration: %w", err)
	}
	return encoder.Close()
}
