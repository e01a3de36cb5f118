package jsontext

import (
	"encoding/binary"
	"time"
)

const (
	secondsPerDay = 86400
	// The calendar below starts its years in March, so that a leap day ends
	// one. Its day 0 is 1 March of year 0.
	daysBefore1970 = 719468
	endOfYear9999  = (daysBefore1970 + 2932897) * secondsPerDay
)

// PutTime writes t as a quoted RFC 3339 time, as its MarshalJSON method does.
// It returns 0 if the year or the zone does not fit that format.
func PutTime(w *Window, t *time.Time) int {
	offset := 0
	if t.Location() != time.UTC {
		if _, offset = t.Zone(); offset%60 != 0 || offset <= -secondsPerDay || offset >= secondsPerDay {
			return putUnusualTime(w, t)
		}
	}
	seconds := uint64(t.Unix() + int64(offset) + daysBefore1970*secondsPerDay)
	if seconds >= endOfYear9999 {
		return putUnusualTime(w, t)
	}
	days := seconds / secondsPerDay
	year, month, day := civilDate(uint32(days))
	clock := uint32(seconds - days*secondsPerDay)
	hours, minutes, century := clock/3600, clock/60, year/100

	date := splitPairs(uint64(century) | uint64(year-century*100)<<16 | uint64(month)<<32 | uint64(day)<<48)
	hms := splitPairs(uint64(hours) | uint64(minutes-hours*60)<<16 | uint64(clock-minutes*60)<<32)
	w[0] = '"'
	binary.LittleEndian.PutUint64(w[1:], date&0xffffffff|date>>32&0xffff<<40|0x2d30302d30303030) // 0000-00-
	binary.LittleEndian.PutUint32(w[9:], uint32(date>>48)|0x543030)                              // 00T
	binary.LittleEndian.PutUint64(w[12:], hms&0xffff|hms&0xffff0000<<8|hms>>32<<48|0x30303a30303a3030)

	n := len(`"2006-01-02T15:04:05`)
	if nanos := uint64(t.Nanosecond()); nanos != 0 {
		w[n], w[n+1] = '.', '0'+byte(nanos/1e8)
		n += 2
		if rest := nanos % 1e8; rest != 0 {
			n += putFraction(w[n:], eightDigits(rest))
		}
	}
	if offset == 0 {
		w[n], w[n+1] = 'Z', '"'
		return n + 2
	}
	sign := uint64('+')
	if offset < 0 {
		sign, offset = '-', -offset
	}
	zone := splitPairs(uint64(offset/3600) | uint64(offset/60%60)<<16)
	binary.LittleEndian.PutUint64(w[n:], sign|zone&0xffff<<8|zone>>16<<32|0x2230303a303000) // 00:00"
	return n + len(`+07:00"`)
}

// civilDate converts a day number to a Gregorian date by Neri and Schneider's
// method, which needs only divisions by constants.
func civilDate(days uint32) (year, month, day uint32) {
	quarters := 4*days + 3
	century := quarters / 146097
	scaled := uint64(quarters%146097|3) * 2939745
	dayOfYear := uint32(scaled) / (2939745 * 4)
	monthAndDay := 2141*dayOfYear + 197913
	year, month, day = 100*century+uint32(scaled>>32), monthAndDay>>16, monthAndDay&0xffff/2141+1
	if month > 12 {
		year, month = year+1, month-12
	}
	return year, month, day
}

func putUnusualTime(w *Window, t *time.Time) int {
	w[0] = '"'
	text, err := t.AppendText(w[:1])
	if err != nil {
		return 0
	}
	return len(append(text, '"'))
}
