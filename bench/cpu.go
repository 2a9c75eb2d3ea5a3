package bench

import (
	"cmp"
	"fmt"
	"runtime"
	"strings"

	"github.com/klauspost/cpuid/v2"
)

// CPU names the processor's model. Virtual machines often hide the brand, so the numbers come too.
func CPU() string {
	brand := cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), cpuid.CPU.VendorString, runtime.GOARCH)
	return fmt.Sprintf("%s (family %d, model %d)", brand, cpuid.CPU.Family, cpuid.CPU.Model)
}
