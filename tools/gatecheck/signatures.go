package main

import (
	"debug/dwarf"
	"debug/elf"
	"slices"
)

// A signature holds the types of a function's parameters.
type signature struct{ arguments, results []dwarf.Type }

// fitsRegisters reports whether a register call suits the function.
func (s signature) fitsRegisters() bool {
	return len(s.arguments) <= registerArguments && len(s.results) <= 1 &&
		!slices.ContainsFunc(slices.Concat(s.arguments, s.results), needsOtherRegisters)
}

func needsOtherRegisters(t dwarf.Type) bool {
	switch t := t.(type) {
	case *dwarf.TypedefType:
		return needsOtherRegisters(t.Type)
	case *dwarf.PtrType, *dwarf.IntType, *dwarf.UintType:
		return false
	}
	return true
}

// readSignatures describes the functions of package main, by name. It returns nil if the file has
// no debug information for them, like the static library.
func readSignatures(file *elf.File) (signatures map[string]signature, err error) {
	if file.Section(".debug_info") == nil {
		return nil, nil
	}
	data, err := file.DWARF()
	if err != nil {
		return nil, err
	}
	var function string
	for reader := data.Reader(); ; {
		node, err := reader.Next()
		if node == nil {
			return signatures, err
		}
		name, _ := node.Val(dwarf.AttrName).(string)
		switch node.Tag {
		case dwarf.TagCompileUnit:
			if name != "main" {
				reader.SkipChildren()
			} else if signatures == nil {
				signatures = map[string]signature{}
			}
		case dwarf.TagSubprogram:
			function = name
		case dwarf.TagFormalParameter:
			// The parameters of an inlined call have no type of their own.
			if offset, ok := node.Val(dwarf.AttrType).(dwarf.Offset); ok {
				t, err := data.Type(offset)
				if err != nil {
					return nil, err
				}
				isResult, _ := node.Val(dwarf.AttrVarParam).(bool)
				signatures[function] = signatures[function].with(t, isResult)
			}
		}
	}
}

func (s signature) with(t dwarf.Type, isResult bool) signature {
	if isResult {
		s.results = append(s.results, t)
	} else {
		s.arguments = append(s.arguments, t)
	}
	return s
}
