package resource

import "fmt"

// Rounding says how sizes are rounded up. Its zero value leaves them as they are.
type Rounding struct {
	Minimum   Vector
	Increment Vector
}

// TooLargeError says that a size is above a maximum.
type TooLargeError struct {
	Resource Name
	Asked    int64
	Maximum  int64
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("%s of %s is above the maximum of %s",
		Format(e.Resource, e.Asked), e.Resource, Format(e.Resource, e.Maximum))
}

// Normalize raises each amount of size to the minimum and then to a multiple of the increment.
// Rounding stops at the maximum, but a size that is itself above it is returned unchanged with
// a *TooLargeError. A resource that has no minimum and is not asked for stays at zero, and the
// number of pods is never rounded.
func Normalize(size Vector, rounding Rounding, maximum Limit) (Vector, error) {
	if name, ok := maximum.Allows(Vector{}, size); !ok {
		return size, &TooLargeError{Resource: name, Asked: size.Get(name), Maximum: maximum.Get(name)}
	}
	rounded := size.Max(rounding.Minimum).combine(rounding.Increment, func(amount, step int64) int64 {
		if step > 0 && amount%step != 0 {
			return max(amount, min(Sum(amount, step-amount%step), MaxSize))
		}
		return amount
	})
	return maximum.Cap(rounded).With(Pods, size.Get(Pods)), nil
}
