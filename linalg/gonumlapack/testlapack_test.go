package gonumlapack_test

import (
	"runtime"
	"strings"
	"testing"

	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/lapack/testlapack"

	"github.com/tilemat/tilemat"
	"github.com/tilemat/tilemat/internal/driver"
	"github.com/tilemat/tilemat/internal/testkit/devicetest"
	"github.com/tilemat/tilemat/internal/testkit/drivertest"
	"github.com/tilemat/tilemat/linalg/gonumlapack"
)

// subject adds gonum's unblocked routines, which its tests take as their reference. They are
// embedded the deepest, so that any method of ours hides gonum's.
type (
	subject struct {
		*gonumlapack.Implementation
		references
	}
	references struct{ deeper }
	deeper     struct{ gonum.Implementation }
)

// tier says where a test is quick enough to run by default.
type tier int

const (
	onlyInFull tier = iota
	onHardware      // the CPU, and a real GPU
	everywhere
)

func isSlow(dev *tilemat.Device) bool {
	return devicetest.Driver(dev).Info().Kind == driver.SoftwareGPU || runtime.GOOS == "js"
}

// suite runs one of gonum's tests with every call forced onto each device.
func suite[I any](t *testing.T, runs tier, test func(*testing.T, I)) {
	devicetest.Each(t, func(t *testing.T, dev *tilemat.Device) {
		if !drivertest.Full() && (runs == onlyInFull || runs == onHardware && isSlow(dev)) {
			t.Skip("set TILEMAT_TEST_FULL=1")
		}
		dev.ClearProfile()
		live := dev.Profile().LiveBuffers
		test(t, any(subject{Implementation: gonumlapack.New(dev, gonumlapack.AlwaysOnDevice())}).(I))
		if name := strings.Split(strings.TrimPrefix(t.Name(), "TestGonum"), "/")[0]; callCount(dev, name) == 0 {
			t.Errorf("%s never ran on the device", name)
		}
		if now := dev.Profile().LiveBuffers; now > live {
			t.Errorf("%d buffers leaked", now-live)
		}
	})
}

// onHost runs the test of a routine that uses no device.
func onHost[I any](t *testing.T, test func(*testing.T, I)) {
	test(t, any(subject{Implementation: gonumlapack.New(devicetest.Device(t, "cpu"), gonumlapack.AlwaysOnDevice())}).(I))
}

// callCount returns how often an operation has run on dev since the profile was cleared.
func callCount(dev *tilemat.Device, name string) int64 {
	for _, op := range dev.Profile().Operations {
		if op.Name == name {
			return op.Calls
		}
	}
	return 0
}

func TestGonumDlange(t *testing.T) { onHost(t, testlapack.DlangeTest) }
func TestGonumDlansy(t *testing.T) { onHost(t, testlapack.DlansyTest) }
func TestGonumDlantr(t *testing.T) { onHost(t, testlapack.DlantrTest) }
func TestGonumDgecon(t *testing.T) { onHost(t, testlapack.DgeconTest) }
func TestGonumDpocon(t *testing.T) { onHost(t, testlapack.DpoconTest) }
func TestGonumDtrcon(t *testing.T) { onHost(t, testlapack.DtrconTest) }

func TestGonumDgetrf(t *testing.T) { suite(t, onHardware, testlapack.DgetrfTest) }
func TestGonumDgetrs(t *testing.T) { suite(t, onHardware, testlapack.DgetrsTest) }
func TestGonumDgetri(t *testing.T) { suite(t, onHardware, testlapack.DgetriTest) }
func TestGonumDpotrf(t *testing.T) { suite(t, onHardware, testlapack.DpotrfTest) }
func TestGonumDpotrs(t *testing.T) { suite(t, everywhere, testlapack.DpotrsTest) }
func TestGonumDpotri(t *testing.T) { suite(t, onHardware, testlapack.DpotriTest) }
func TestGonumDtrtri(t *testing.T) { suite(t, onHardware, testlapack.DtrtriTest) }
func TestGonumDtrtrs(t *testing.T) { suite(t, everywhere, testlapack.DtrtrsTest) }
func TestGonumDgeqrf(t *testing.T) { suite(t, onHardware, testlapack.DgeqrfTest) }
func TestGonumDgelqf(t *testing.T) { suite(t, onHardware, testlapack.DgelqfTest) }
func TestGonumDormqr(t *testing.T) { suite(t, onHardware, testlapack.DormqrTest) }
func TestGonumDormlq(t *testing.T) { suite(t, onHardware, testlapack.DormlqTest) }
func TestGonumDorgqr(t *testing.T) { suite(t, onHardware, testlapack.DorgqrTest) }
func TestGonumDorglq(t *testing.T) { suite(t, onHardware, testlapack.DorglqTest) }
func TestGonumDgels(t *testing.T)  { suite(t, onHardware, testlapack.DgelsTest) }
func TestGonumDsyev(t *testing.T)  { suite(t, onHardware, testlapack.DsyevTest) }

func TestGonumDgesvd(t *testing.T) {
	const tolerance = 1e-13 // as in gonum's test of its own
	suite(t, onHardware, func(t *testing.T, im testlapack.Dgesvder) { testlapack.DgesvdTest(t, im, tolerance) })
}

// For the defective eigenvalue of a Gear matrix gonum's test allows 10⁻⁸, which is under √ε, and
// for the smallest of Wilk12 less than their condition times ε·‖A‖. So a change in rounding alone
// can fail those cases, as permuting a Gear matrix does for gonum itself.
func TestGonumDgeev(t *testing.T) { suite(t, onlyInFull, testlapack.DgeevTest) }
