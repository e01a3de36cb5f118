// Package micro benchmarks Lamina's three libraries beside their rivals in one
// run. Its tests hold that every contender gives the same answer.
package micro
