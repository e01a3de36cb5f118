package formats

import "strings"

const (
	dateLength    = len("2006-01-02")
	minutesPerDay = 24 * 60
)

// DateTime reports whether s is a date-time of RFC 3339.
func DateTime(s string) bool {
	return len(s) > dateLength && s[dateLength]|0x20 == 't' && Date(s[:dateLength]) && Time(s[dateLength+1:])
}

// Date reports whether s is a full-date of RFC 3339.
func Date(s string) bool {
	if len(s) != dateLength || s[4] != '-' || s[7] != '-' {
		return false
	}
	century, year, month, day := twoDigits(s), twoDigits(s[2:]), twoDigits(s[5:]), twoDigits(s[8:])
	if century > 99 || year > 99 || month < 1 || month > 12 || day < 1 {
		return false
	}
	if month == 2 && day == 29 {
		return year%4 == 0 && (year != 0 || century%4 == 0)
	}
	return day <= int(daysInMonth[month-1])
}

var daysInMonth = [12]uint8{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}

// Time reports whether s is a full-time of RFC 3339, which has an offset.
func Time(s string) bool {
	if len(s) < len("15:04:05Z") || s[5] != ':' {
		return false
	}
	minutes, ok := clock(s[:5])
	second, zone := twoDigits(s[6:]), s[8:]
	if !ok || second > 60 {
		return false
	}
	if zone[0] == '.' {
		digits := countDigits(zone[1:])
		if digits == 0 {
			return false
		}
		zone = zone[1+digits:]
	}
	if zone != "Z" && zone != "z" {
		if zone == "" || zone[0] != '+' && zone[0] != '-' {
			return false
		}
		offset, ok := clock(zone[1:])
		if !ok {
			return false
		}
		if zone[0] == '+' {
			offset = minutesPerDay - offset
		}
		minutes = (minutes + offset) % minutesPerDay
	}
	// A leap second comes only at the end of a day in UTC.
	return second < 60 || minutes == minutesPerDay-1
}

// clock reads "15:04" as minutes.
func clock(s string) (minutes int, ok bool) {
	if len(s) != 5 || s[2] != ':' {
		return 0, false
	}
	hour, minute := twoDigits(s), twoDigits(s[3:])
	return hour*60 + minute, hour < 24 && minute < 60
}

// twoDigits returns 100, which no field allows, unless s starts with two digits.
func twoDigits(s string) int {
	tens, ones := s[0]-'0', s[1]-'0'
	if tens > 9 || ones > 9 {
		return 100
	}
	return int(tens*10 + ones)
}

// Duration reports whether s is a duration of RFC 3339, appendix A.
func Duration(s string) bool {
	s, ok := strings.CutPrefix(s, "P")
	if !ok {
		return false
	}
	date, time, hasTime := strings.Cut(s, "T")
	if hasTime {
		return (date == "" || unitRun(date, "YMD")) && unitRun(time, "HMS")
	}
	return unitRun(date, "YMD") || unitRun(date, "W")
}

// unitRun reports whether s is one or more counts whose units are neighbours in units.
func unitRun(s, units string) bool {
	for first := true; ; first = false {
		digits := countDigits(s)
		if digits == 0 || digits == len(s) {
			return false
		}
		at := strings.IndexByte(units, s[digits])
		if at < 0 || at > 0 && !first {
			return false
		}
		if s, units = s[digits+1:], units[at+1:]; s == "" {
			return true
		}
	}
}
