package serialize

import (
	"errors"
	"io"
	"iter"
	"strconv"
)

const arrayChunkBytes = 32 << 10

// WriteArray writes the values of seq to w as one JSON array, holding about
// 32 KiB and one value at a time. A schema describes one element.
//
// It stops at the first error of seq, of w or of a value, and returns it. The
// array is then left unclosed, so that a reader cannot take it for whole; if
// less than a chunk had gathered, nothing has been written.
func (e *Encoder[T]) WriteArray(w io.Writer, seq iter.Seq2[T, error]) error {
	buf, index := []byte{'['}, 0
	for v, err := range seq {
		if err != nil {
			return err
		}
		if index > 0 {
			buf = append(buf, ',')
		}
		if buf, err = e.AppendValue(buf, v); err != nil {
			return inElement(index, err)
		}
		index++
		if len(buf) >= arrayChunkBytes {
			if _, err := w.Write(buf); err != nil {
				return err
			}
			buf = buf[:0]
		}
	}
	_, err := w.Write(append(buf, ']'))
	return err
}

// WriteLines writes the values of seq to w as NDJSON. Each line is one Write, made
// before the next value is asked for, so a live feed is not held back; wrap a
// file in a bufio.Writer.
//
// It stops at the first error of seq, of w or of a value, and returns it. The
// pointer of an [*Error] starts with the line's index, counted from 0.
func (e *Encoder[T]) WriteLines(w io.Writer, seq iter.Seq2[T, error]) error {
	var buf []byte
	index := 0
	for v, err := range seq {
		if err != nil {
			return err
		}
		if buf, err = e.AppendValue(buf[:0], v); err != nil {
			return inElement(index, err)
		}
		index++
		buf = append(buf, '\n')
		if _, err := w.Write(buf); err != nil {
			return err
		}
	}
	return nil
}

func inElement(index int, err error) error {
	if e, ok := errors.AsType[*Error](err); ok {
		e.Pointer = "/" + strconv.Itoa(index) + e.Pointer
	}
	return err
}
