package driver

import (
	"fmt"
	"slices"

	"caravan/compiler/artifact"
	"caravan/compiler/iface"
	"caravan/compiler/ir"
	"caravan/compiler/obj"
)

// carriedSuffix follows a unit's name in an assumption about the types of other units that its .cvi carries.
// They can change while its own signature does not, and its users may never see the units that they come from.
const carriedSuffix = ".carried"

// carried makes the .cvi files of a separate compilation, and guards against stale copies of types in them.
type carried struct {
	*compilation
	files map[string]*artifact.Interface
}

func newCarried(c *compilation) carried { return carried{c, map[string]*artifact.Interface{}} }

// file returns the .cvi file of a module of the target or of an import, or else nil.
func (c carried) file(unit string) (file *artifact.Interface, err error) {
	if file = c.files[unit]; file != nil {
		return file, nil
	}
	if m := c.modules[unit]; m != nil {
		file, err = artifact.Embed(m.signature, c.signaturesFor)
	} else if read := c.imports.interfaces[unit]; read != nil {
		file, err = read()
	}
	c.files[unit] = file
	return file, err
}

// complete returns a module's .cvi file, and adds to its object what that file and those that it read carry.
func (c carried) complete(m *module) (*artifact.Interface, error) {
	own, err := c.file(m.unit)
	if err != nil {
		return nil, err
	}
	files := []*artifact.Interface{own}
	for _, unit := range sortedKeys(m.last().signaturesRead) {
		if slices.Contains(m.last().named, unit) {
			file, err := c.file(unit)
			if err != nil {
				return nil, err
			}
			if file != nil {
				files = append(files, file)
			}
		}
	}
	for _, file := range files {
		if m.object != nil && len(file.Embedded) > 0 {
			m.object.Assumed = append(m.object.Assumed, obj.Assumption{Unit: ir.Symbol(file.Own.Name + carriedSuffix), CVI: file.CarriedDigest()})
		}
	}
	return own, checkCopiesAgree(files[1:])
}

// checkCopiesAgree refuses interfaces that hold different versions of one signature.
func checkCopiesAgree(files []*artifact.Interface) error {
	type version struct {
		signature *artifact.Signature
		holder    string
	}
	versions := map[iface.Mention]version{}
	for _, file := range files {
		versions[iface.Mention{Unit: file.Own.Name}] = version{file.Own, file.Own.Name}
	}
	for _, file := range files {
		for _, copied := range file.Embedded {
			key := iface.Mention{Unit: copied.Name, Member: copied.Member}
			other, isKnown := versions[key]
			if whole, ok := versions[iface.Mention{Unit: copied.Name}]; ok && !isKnown {
				member, err := whole.signature.Select(copied.Member)
				if err != nil {
					return err
				}
				other, isKnown = version{member, whole.holder}, true
			}
			switch {
			case !isKnown:
				versions[key] = version{copied, file.Own.Name}
			case other.signature != nil && other.signature.Digest() == copied.Digest():
			case other.holder == copied.Name:
				return fmt.Errorf("the .cvi of %s is stale: it was compiled against another interface of %s. Compile it again", file.Own.Name, copied.Name)
			default:
				return fmt.Errorf("%s and %s were compiled against different interfaces of %s. Compile them again", other.holder, file.Own.Name, copied.Name)
			}
		}
	}
	return nil
}

// signaturesFor returns what a .cvi must carry for a mention. Every compilation has the standard library.
func (c *compilation) signaturesFor(mention iface.Mention) (signatures []*artifact.Signature, err error) {
	var found declaration
	if m := c.modules[mention.Unit]; m != nil {
		found.whole = m.signature
	} else if !c.Stdlib.Has(mention.Unit) {
		found, err = c.imports.find(mention.Unit)
	}
	selected := found.parts[mention.Member]
	if found.whole != nil {
		selected, err = found.whole.Select(mention.Member)
	}
	if selected != nil {
		signatures = append(signatures, selected)
	}
	for member, unit := range found.aliases {
		if mention.Member == "" || mention.Member == member {
			aliased, err := c.signaturesFor(iface.Mention{Unit: unit})
			if err != nil {
				return nil, err
			}
			signatures = append(signatures, aliased...)
		}
	}
	return signatures, err
}
