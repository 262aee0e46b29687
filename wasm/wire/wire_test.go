package wire

import (
	"errors"
	"reflect"
	"testing"

	"github.com/tilemat/tilemat/internal/cpu"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/shaders"
)

type numbered int

func (numbered) Size() int     { return 0 }
func (n numbered) Number() int { return int(n) }

// filler sets every field of a value, each to another number, with as many elements as a list may have.
type filler struct{ next int }

func (f *filler) fill(v reflect.Value) {
	f.next++
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			f.fill(field)
		}
	case reflect.Slice:
		longest := map[reflect.Type]int{
			reflect.TypeFor[driver.Instr](): driver.MaxInstrs, reflect.TypeFor[driver.Operand](): driver.MaxInputs,
			reflect.TypeFor[complex128](): driver.MaxScalars,
		}[v.Type().Elem()]
		v.Set(reflect.MakeSlice(v.Type(), longest, longest))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			f.fill(v.Index(i))
		}
	case reflect.Pointer:
		if v.Type() != reflect.TypeFor[*driver.GemmTable]() {
			v.Set(reflect.New(v.Type().Elem()))
			f.fill(v.Elem())
		}
	case reflect.Interface:
		v.Set(reflect.ValueOf(numbered(f.next)))
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Uint8:
		v.SetUint(uint64(1 + f.next%255))
	case reflect.Float64:
		v.SetFloat(0.1 * float64(f.next))
	case reflect.Complex128:
		v.SetComplex(complex(0.1*float64(f.next), -1e-300))
	case reflect.String: // No message holds text.
	default:
		v.SetInt(-int64(f.next))
	}
}

// deliver returns a message that reads what m has written.
func deliver(m *Message) *Message {
	received := new(Message)
	copy(received.Read(len(m.Written()), func(number int) driver.Buffer { return numbered(number) }), m.Written())
	return received
}

// This fails when a primitive gains a field that its message lacks.
func TestEveryFieldOfAPrimitiveArrives(t *testing.T) {
	var m Message
	for number := 0; newOp(number) != nil; number++ {
		op := newOp(number)
		new(filler).fill(reflect.ValueOf(op).Elem())
		for _, op := range []driver.Op{op, &shaders.Forced{Op: op, Specialized: number%2 == 0}} {
			if !m.WriteOp(op) {
				t.Fatalf("%T is refused", op)
			}
			if got := deliver(&m).ReadOp(); !reflect.DeepEqual(got, op) {
				t.Errorf("sent %+v\ngot  %+v", op, got)
			}
		}
	}
}

func TestWhatCannotArriveIsRefused(t *testing.T) {
	for _, op := range []driver.Op{&cpu.Convolution{}, &driver.Gemm{Table: &driver.GemmTable{}}} {
		if new(Message).WriteOp(op) {
			t.Errorf("%T is accepted", op)
		}
	}
}

func TestInfoArrives(t *testing.T) {
	var sent, got driver.Info
	new(filler).fill(reflect.ValueOf(&sent).Elem())
	sent.Index = 0 // as in every browser
	var m Message
	m.Info(&sent)
	if deliver(&m).Info(&got); got != sent {
		t.Errorf("sent %+v\ngot  %+v", sent, got)
	}
}

func TestAnErrorKeepsItsCause(t *testing.T) {
	for _, known := range errorCodes {
		if err := Error(ErrorCode(known.err), "50% off"); !errors.Is(err, known.err) || err.Error() != "50% off" {
			t.Errorf("%v came back as %v", known.err, err)
		}
	}
}
