package resource

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"

	"github.com/bobbin-dev/bobbin/api/v1alpha1"
)

// Ratio is an exact fraction. Neither part is negative, and with no denominator it is zero.
type Ratio struct{ Num, Den int64 }

// Whole is the denominator of every parsed percentage, so that percentages add up by their numerators.
const Whole int64 = 100_000_000_000

// Of returns the ratio of an amount, rounded towards zero.
func (r Ratio) Of(amount int64) int64 { return r.apply(amount, false) }

// OfUp returns the ratio of an amount, rounded away from zero.
func (r Ratio) OfUp(amount int64) int64 { return r.apply(amount, true) }

func (r Ratio) apply(amount int64, up bool) int64 {
	if amount == 0 || r.Num <= 0 || r.Den <= 0 {
		return 0
	}
	if amount < 0 {
		return -r.apply(-max(amount, -Unlimited), up)
	}
	hi, lo := bits.Mul64(uint64(amount), uint64(r.Num))
	if hi >= uint64(r.Den) {
		return Unlimited
	}
	quotient, remainder := bits.Div64(hi, lo, uint64(r.Den))
	if quotient >= uint64(Unlimited) {
		return Unlimited
	}
	if up && remainder > 0 {
		quotient++
	}
	return int64(quotient)
}

// MulDiv returns a * b / c, rounded towards zero, with no overflow on the way. It is 0 if c is.
func MulDiv(a, b, c int64) int64 { return Ratio{Num: b, Den: c}.Of(a) }

// Float returns the nearest floating-point number.
func (r Ratio) Float() float64 {
	if r.Den <= 0 {
		return 0
	}
	return float64(r.Num) / float64(r.Den)
}

// String writes the ratio as a percentage.
func (r Ratio) String() string {
	return strconv.FormatFloat(math.Round(r.Float()*1e11)/1e9, 'f', -1, 64) + "%"
}

// RatioOf returns a weight or factor as a ratio, to six decimal places.
func RatioOf(factor float64) (Ratio, error) {
	const millionths, largest = 1e6, 1e6
	if !(factor >= 0 && factor <= largest) {
		return Ratio{}, fmt.Errorf("%v is not a number from 0 to %d", factor, int(largest))
	}
	return Ratio{Num: int64(math.Round(factor * millionths)), Den: millionths}, nil
}

var percentSyntax = regexp.MustCompile(`^([0-9]{1,3})(?:\.([0-9]{1,9}))?%$`)

// ParsePercent reads a percentage from 0% to 100%. Its denominator is Whole.
func ParsePercent(text v1alpha1.Percent) (Ratio, error) {
	if parts := percentSyntax.FindStringSubmatch(string(text)); parts != nil {
		digits := parts[1] + parts[2] + strings.Repeat("0", 9-len(parts[2]))
		if num, err := strconv.ParseInt(digits, 10, 64); err == nil && num <= Whole {
			return Ratio{Num: num, Den: Whole}, nil
		}
	}
	return Ratio{}, fmt.Errorf("%.40q is not a percentage from 0%% to 100%%", text)
}

// Share is a percentage of something, or an amount.
type Share struct {
	IsPercent bool
	Percent   Ratio
	Amount    int64
}

// ParseShare reads a percentage, or an amount of the named resource as ParseAmount does.
func ParseShare(name Name, text v1alpha1.Share) (Share, error) {
	if strings.HasSuffix(string(text), "%") {
		percent, err := ParsePercent(v1alpha1.Percent(text))
		return Share{IsPercent: true, Percent: percent}, err
	}
	amount, err := ParseAmount(name, v1alpha1.Amount(text))
	return Share{Amount: amount}, err
}
