package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"caravan/compiler/artifact"
	"caravan/compiler/obj"
	"caravan/compiler/opt/summary"
	"caravan/compiler/typing/printer"
)

func defineInspect(in *invocation) func([]string) error {
	return func(files []string) error {
		if len(files) == 0 {
			return usagef("no file was given")
		}
		for _, path := range files {
			data, err := in.session.ReadFile(path)
			if err != nil {
				return err
			}
			text, err := describe(data)
			if err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			if _, err := io.WriteString(in.Stdout, strings.TrimSuffix(text, "\n")+"\n"); err != nil {
				return err
			}
		}
		return nil
	}
}

func describe(data []byte) (string, error) {
	switch {
	case artifact.InterfaceFormat.Matches(data):
		return describeInterface(data)
	case summary.Format.Matches(data):
		return decodeAndPrint(data, summary.Decode)
	case obj.Format.Matches(data):
		return decodeAndPrint(data, obj.Decode)
	}
	return "", errors.New("this is not a .cvi, .cvx or .cvo file of Caravan's")
}

func decodeAndPrint[T fmt.Stringer](data []byte, decode func([]byte) (T, error)) (string, error) {
	decoded, err := decode(data)
	if err != nil {
		return "", err
	}
	return decoded.String(), nil
}

func describeInterface(data []byte) (string, error) {
	file, err := artifact.DecodeInterface(data)
	if err != nil {
		return "", err
	}
	unit, err := file.Own.Unit()
	if err != nil {
		return "", err
	}
	var text strings.Builder
	fmt.Fprintf(&text, "(* interface of %s, digest %x *)\n", unit.Name, file.Own.Digest())
	for _, other := range file.Embedded {
		fmt.Fprintf(&text, "(* carries %s *)\n", strings.TrimSuffix(other.Name+"."+other.Member, "."))
	}
	return text.String() + printer.Unit(unit), nil
}
