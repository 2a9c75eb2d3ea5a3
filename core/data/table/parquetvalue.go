package table

import (
	"math"
	"math/big"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

const (
	secondsPerDay  = 24 * 60 * 60
	julianDayOfUTC = 2440588 // 1970-01-01, in the days that Spark's timestamps count
)

func logicalType(t parquet.Type) format.LogicalTypeValue {
	if logical := t.LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

// parquetText returns the function that spells values of a type, or nil if they are numbers.
// Long tables repeat their keys, so each is spelled once.
func parquetText(t parquet.Type, zone *time.Location) func(parquet.Value) string {
	switch logical := logicalType(t).(type) {
	case *format.DecimalType:
		return nil
	case *format.DateType:
		return spellTimes(time.UTC, func(v parquet.Value) time.Time { return time.Unix(int64(v.Int32())*secondsPerDay, 0) })
	case *format.TimestampType:
		return spellTimes(zone, func(v parquet.Value) time.Time {
			switch logical.Unit.Value.(type) {
			case *format.MilliSeconds:
				return time.UnixMilli(v.Int64())
			case *format.MicroSeconds:
				return time.UnixMicro(v.Int64())
			}
			return time.Unix(0, v.Int64())
		})
	}
	switch t.Kind() {
	case parquet.Int96:
		return spellTimes(zone, func(v parquet.Value) time.Time {
			words := v.Int96()
			return time.Unix((int64(words[2])-julianDayOfUTC)*secondsPerDay, int64(words[1])<<32|int64(words[0]))
		})
	case parquet.ByteArray, parquet.FixedLenByteArray:
		spelled := map[string]string{}
		return func(v parquet.Value) string {
			text, ok := spelled[string(v.ByteArray())]
			if !ok {
				stored := string(v.ByteArray())
				text = clean(stored)
				spelled[stored] = text
			}
			return text
		}
	}
	return nil
}

func spellTimes(zone *time.Location, convert func(parquet.Value) time.Time) func(parquet.Value) string {
	spelled := map[time.Time]string{}
	return func(v parquet.Value) string {
		stamp := convert(v)
		text, ok := spelled[stamp]
		if !ok {
			text = stamp.In(zone).Format(time.RFC3339Nano)
			spelled[stamp] = text
		}
		return text
	}
}

func parquetNumber(t parquet.Type) func(parquet.Value) float64 {
	if decimal, ok := logicalType(t).(*format.DecimalType); ok {
		scale := math.Pow10(int(decimal.Scale))
		return func(v parquet.Value) float64 { return unscaledNumber(v) / scale }
	}
	return unscaledNumber
}

func unscaledNumber(v parquet.Value) float64 {
	switch v.Kind() {
	case parquet.Double:
		return v.Double()
	case parquet.Float:
		return float64(v.Float())
	case parquet.Int32:
		return float64(v.Int32())
	case parquet.Int64, parquet.Boolean:
		return float64(v.Int64())
	}
	digits := v.ByteArray() // of a decimal: big-endian two's complement
	n := new(big.Int).SetBytes(digits)
	if len(digits) > 0 && digits[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
	}
	value, _ := n.Float64()
	return value
}
