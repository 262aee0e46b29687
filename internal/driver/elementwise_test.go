package driver

import (
	"errors"
	"testing"
)

// gap returns what a row lacks. Whether its WGSL function exists for each type is
// tested where kernels are compiled.
func gap(d Definition) error {
	oneArgument, twoArguments := d.Real != nil || d.Complex != nil, d.Real2 != nil || d.Complex2 != nil
	switch {
	case d.Name == "":
		return errors.New("it has no Name")
	case d.Types == 0:
		return errors.New("it has no Types")
	case d.Result == 0:
		return errors.New("it has no Result")
	case d.Cost == 0:
		return errors.New("it has no Cost")
	case d.Intrinsic && (d.Public || d.Loops || d.WGSL != "" || oneArgument || twoArguments):
		return errors.New("it is Intrinsic, and so has no method or implementation")
	case d.Intrinsic:
		return nil
	case d.Args != 1 && d.Args != 2 || d.Args == 1 && twoArguments || d.Args == 2 && oneArgument:
		return errors.New("its Args must be 1 or 2, as its Go functions take")
	case d.Result == GivenType:
		return errors.New("its Result must follow from its arguments")
	case d.WGSL == "":
		return errors.New("it has no WGSL function")
	case d.KeepsIntegers && !d.Types.Has(Int32):
		return errors.New("it keeps integers, but does not take them")
	case (oneArgument || twoArguments) && d.Result != SameType:
		return errors.New("its Go functions can only give the SameType")
	case d.Loops:
		return nil
	case d.Types&RealTypes != 0 && d.Real == nil && d.Real2 == nil:
		return errors.New("it has no Go function for real types")
	case d.Types&ComplexTypes != 0 && d.Complex == nil && d.Complex2 == nil:
		return errors.New("it has no Go function for complex types")
	case d.Types.Has(Int32) && !d.KeepsIntegers:
		return errors.New("it has no implementation for Int32")
	}
	return nil
}

func TestEveryRowIsComplete(t *testing.T) {
	named := map[string]bool{}
	for op, d := range definitions {
		if err := gap(d); err != nil {
			t.Errorf("the row of opcode %d %s: %v", op, d.Name, err)
		}
		if named[d.Name] {
			t.Errorf("two rows are named %q", d.Name)
		}
		named[d.Name] = true
	}
}

func TestIncompleteRowsAreFound(t *testing.T) {
	for field, spoil := range map[string]func(*Definition){
		"Name":    func(d *Definition) { d.Name = "" },
		"Args":    func(d *Definition) { d.Args = 0 },
		"Types":   func(d *Definition) { d.Types = 0 },
		"Result":  func(d *Definition) { d.Result = 0 },
		"Cost":    func(d *Definition) { d.Cost = 0 },
		"WGSL":    func(d *Definition) { d.WGSL = "" },
		"Real":    func(d *Definition) { d.Real = nil },
		"Complex": func(d *Definition) { d.Complex = nil },
		"Int32":   func(d *Definition) { d.Types = AllTypes },
	} {
		d := definitions[Exp]
		if spoil(&d); gap(d) == nil {
			t.Errorf("a row with nothing for %s passes", field)
		}
	}
}
